import { readFileSync } from 'node:fs';
import path from 'node:path';
import Handlebars from 'handlebars';

const templates = new Map<string, Handlebars.TemplateDelegate>();

export function render(name: string, view: object): string {
  if (!templates.has(name)) {
    const text = readFileSync(path.join(__dirname, 'templates', `${name}.hbs`), 'utf8');
    templates.set(name, Handlebars.compile(text, { noEscape: true }));
  }
  return templates.get(name)!(view);
}

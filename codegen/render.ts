import { readFileSync } from 'node:fs';
import path from 'node:path';
import Handlebars from 'handlebars';

const PARTIALS = ['chooser', 'encoder', 'reader'];

const templates = new Map<string, Handlebars.TemplateDelegate>();

function template(name: string): Handlebars.TemplateDelegate {
  if (!templates.has(name)) {
    const text = readFileSync(path.join(__dirname, 'templates', `${name}.hbs`), 'utf8');
    templates.set(name, Handlebars.compile(text, { noEscape: true }));
  }
  return templates.get(name)!;
}

export const render = (name: string, view: object): string =>
  template(name)(view, { partials: Object.fromEntries(PARTIALS.map((each) => [each, template(each)])) });

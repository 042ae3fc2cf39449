import { disassembleObject, loadTarget, type Target } from '../src';
import { listMnemonics, listProcessors } from '../src/inspect';
import { analyse, type Analysis } from './analysis';
import { showDetails } from './details';
import { element } from './dom';
import { Editor } from './editor';
import { EXAMPLE, EXAMPLE_LINE } from './example';
import { fromFragment, type PageState, toFragment } from './link';

const TYPING_PAUSE_MS = 120;

const byId = <Element extends HTMLElement>(id: string): Element => document.getElementById(id) as Element;
const processorChoice = byId<HTMLSelectElement>('processor');
const waveChoice = byId<HTMLSelectElement>('wave');
const fileInput = byId<HTMLInputElement>('file');
const downloadButton = byId<HTMLButtonElement>('download');
const processors = listProcessors();

let target: Target | undefined;
/** None while the text has changed since it was made. */
let analysis: Analysis | undefined;
let pause: number | undefined;

const editor = new Editor(byId('editor'), {
  mnemonics: () => (target ? listMnemonics(target) : []),
  changed(): void {
    analysis = undefined;
    clearTimeout(pause);
    pause = setTimeout(reporting(refresh), TYPING_PAUSE_MS);
  },
  moved: select,
});

function setStatus(text: string, failed: boolean = false): void {
  byId('status').textContent = text;
  byId('status').classList.toggle('failed', failed);
}

/** Shows an action's failure in the status line. */
function reporting(action: () => Promise<void> | void): () => Promise<void> {
  return async () => {
    try {
      await action();
    } catch (error) {
      setStatus(error instanceof Error ? error.message : String(error), true);
    }
  };
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function showSummary({ lines, problems }: Analysis): void {
  const problem = problems.find(({ line }) => line === editor.line) ?? problems[0];
  if (problem) return setStatus(`Line ${problem.line}: ${problem.severity}: ${problem.message}`, true);
  const instructions = [...lines.values()].flatMap((line) => line.instructions);
  const size = instructions.reduce((sum, bytes) => sum + bytes.length, 0);
  setStatus(`${counted(instructions.length, 'instruction')}, ${counted(size, 'byte')}`);
}

function select(): void {
  if (!target || !analysis) return;
  showDetails(byId('details'), target, analysis.lines.get(editor.line)?.instructions ?? []);
  showSummary(analysis);
}

async function saveInAddress(): Promise<void> {
  const state = { processor: processorChoice.value, waveSize: Number(waveChoice.value), source: editor.source };
  history.replaceState(null, '', await toFragment(state));
}

async function refresh(): Promise<void> {
  clearTimeout(pause);
  const [name, wave] = [processorChoice.value, waveChoice.value];
  const loaded = await loadTarget(name, { waveSize: Number(wave) as 32 | 64 });
  // A later choice may have loaded sooner.
  if (name !== processorChoice.value || wave !== waveChoice.value) return;
  target = loaded;
  analysis = analyse(target, editor.source);
  editor.show(analysis);
  downloadButton.disabled = analysis.isHex || analysis.problems.some(({ severity }) => severity === 'error');
  select();
  await saveInAddress();
}

function chooseProcessor(name: string, waveSize?: number): void {
  const processor = processors.find((each) => each.name === name);
  if (!processor) throw new Error(`There is no processor ${name}.`);
  processorChoice.value = name;
  const options = processor.waveSizes.map((size) => new Option(`wave${size}`, `${size}`, false, size === waveSize));
  waveChoice.replaceChildren(...options);
  waveChoice.disabled = options.length === 1;
}

function restore({ processor, waveSize, source }: PageState): Promise<void> {
  chooseProcessor(processor, waveSize);
  editor.replace(source);
  return refresh();
}

async function openFile(): Promise<void> {
  const [file] = fileInput.files!;
  fileInput.value = '';
  if ((await file.slice(0, 4).text()) !== '\x7fELF') return editor.replace(await file.text());
  const result = await disassembleObject(new Uint8Array(await file.arrayBuffer()));
  if (!result.ok) throw new Error(`${file.name}: ${result.diagnostics[0].message}`);
  await restore({ processor: result.processor!, waveSize: result.waveSize!, source: result.text });
}

function download(): void {
  const { ok, bytes, diagnostics } = target!.assemble(editor.source, { output: 'hsaco' });
  if (!ok) throw new Error(diagnostics.find(({ severity }) => severity === 'error')!.message);
  const link = element('a', '');
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = `${processorChoice.value}.hsaco`;
  link.click();
  URL.revokeObjectURL(link.href);
}

async function followAddress(): Promise<void> {
  try {
    await restore(location.hash ? await fromFragment(location.hash) : EXAMPLE);
  } catch {
    await restore(EXAMPLE);
    throw new Error('This link is damaged or cut short, so here is the example.');
  }
  if (editor.source === EXAMPLE.source) editor.goTo(EXAMPLE_LINE);
}

processorChoice.append(
  ...processors.map(({ name, aliases }) => new Option(aliases.length > 0 ? `${name} (${aliases[0]})` : name, name)),
);
processorChoice.onchange = reporting(() => {
  chooseProcessor(processorChoice.value);
  return refresh();
});
waveChoice.onchange = reporting(refresh);
byId('open').onclick = (): void => fileInput.click();
fileInput.onchange = reporting(openFile);
downloadButton.onclick = reporting(download);
byId('share').onclick = reporting(async () => {
  await saveInAddress();
  await navigator.clipboard.writeText(location.href);
  setStatus('The link is on the clipboard.');
});
window.onhashchange = reporting(followAddress);
void reporting(followAddress)();

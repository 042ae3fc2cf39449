/** Connects the editor, the menus, the worker and the address. */
import type { CodeObject } from '../src';
import { Address } from './address';
import { TargetChoice } from './choice';
import { declaredTarget, processorNamed, waveSizeOn } from './declared-target';
import { DetailsPanel } from './details';
import { byId } from './dom';
import { Editor } from './editor';
import { Engine } from './engine';
import { EXAMPLE, EXAMPLE_LINE } from './example';
import { download, downloadName, listObjects, readFile } from './files';
import { messageOf } from './format';
import { fromFragment } from './link';
import { offerObjects } from './object-menu';
import type { Hazard, Summary } from './protocol';
import { showResources } from './resources';
import { nextProblem, shownProblem, showNotice, showStatus, showSummary } from './status';
import { draftForAddress, earlierWork, keep, saveDraft, type Settings, type Work } from './work';

const TYPING_PAUSE_MS = 120;
const DAMAGED_LINK = 'This link is damaged or cut short';

const fileInput = byId<HTMLInputElement>('file');
const downloadButton = byId<HTMLButtonElement>('download');
const earlierMenu = byId<HTMLSelectElement>('earlier');

const engine = new Engine();
const address = new Address();
const panel = new DetailsPanel(byId('details'), engine);
const choice = new TargetChoice(() => {
  showNotice('');
  markChanged();
  void refresh();
});

let editor: Editor;
let origin: Pick<Work, 'fileName' | 'isPristine'> = {};
/** None while the text or the target has changed since it was made. */
let summary: Summary | undefined;
/** The processor and wave size that the bytes on the page are for. */
let shownTarget: string | undefined;
let selectedLine: number | undefined;
let words: readonly string[] = [];
let pause: number | undefined;

const settings = (): Settings => ({ processor: choice.processor, waveSize: choice.waveSize, ...origin });

function currentWork(): Work {
  const { source } = editor;
  choice.follow(source);
  return { ...settings(), source };
}

/** Shows an action's failure as a notice. */
function reporting(action: () => Promise<unknown> | void): () => Promise<void> {
  return async () => {
    try {
      await action();
    } catch (error) {
      showNotice(messageOf(error), true);
    }
  };
}

function markChanged(): void {
  summary = selectedLine = undefined;
  engine.forgetText();
  address.markStale();
}

function clearResults(status: string, failed: boolean): void {
  shownTarget = undefined;
  words = [];
  editor.show(null);
  showResources([]);
  panel.clear();
  downloadButton.disabled = true;
  showStatus(status, failed);
}

function select(): void {
  const { line } = editor;
  if (!summary || line === selectedLine) return;
  selectedLine = line;
  showSummary(summary, line);
  const problems = summary.problems.filter((problem) => Math.max(problem.line, 1) === line);
  void reporting(() => panel.show(line, problems))();
  // The editor takes no change while it tells of one.
  const lines = problems.flatMap(({ hazard }) => hazard?.producerLine ?? []);
  queueMicrotask(() => editor.markProducers(summary ? lines : []));
}

async function refresh(): Promise<void> {
  clearTimeout(pause);
  const work = currentWork();
  if (!address.isCurrent) void reporting(() => address.save(work))();
  summary = selectedLine = undefined;
  const target = `${work.processor} wave${work.waveSize}`;
  if (target !== shownTarget) clearResults(`Assembling for ${work.processor}…`, false);
  downloadButton.title = downloadName(work);
  try {
    summary = await engine.analyse(work);
  } catch (error) {
    return clearResults(messageOf(error), true);
  }
  if (!summary) return;
  shownTarget = target;
  words = summary.words;
  editor.show(summary);
  showResources(summary.resources);
  downloadButton.disabled = summary.problems.some(({ severity }) => severity === 'error');
  select();
}

function adopt({ fileName, isPristine, ...job }: Work): void {
  origin = { fileName, isPristine };
  choice.set(job);
  shownTarget = undefined;
}

function changed(switched: Settings | undefined): void {
  showNotice('');
  markChanged();
  if (switched) adopt({ ...switched, source: editor.source });
  else origin = { ...origin, isPristine: false };
  clearTimeout(pause);
  pause = setTimeout(refresh, switched ? 0 : TYPING_PAUSE_MS);
}

function listEarlierWork(): void {
  const all = earlierWork();
  const options = all.map(({ time, fileName, source }) => {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
    return new Option(`${when}: ${fileName ?? /\S.{0,40}/.exec(source)?.[0]}`);
  });
  earlierMenu.replaceChildren(new Option('Earlier work'), ...options);
  earlierMenu.hidden = all.length === 0;
  earlierMenu.onchange = (): void => {
    const chosen = all[earlierMenu.selectedIndex - 1];
    earlierMenu.selectedIndex = 0;
    replaceWork(chosen);
  };
}

/** Every replacement of the source goes through here, so that none loses typed work. */
function replaceWork({ source, ...next }: Work): boolean {
  const former = currentWork();
  const isKept = keep(former);
  if (!isKept && !confirm('The browser cannot keep a copy of the present source. Replace it anyway?')) return false;
  editor.replace(source, settings(), next);
  listEarlierWork();
  if (isKept && earlierWork()[0]?.source === former.source) showNotice('The former source is under “Earlier work”.');
  return true;
}

async function show(file: File, object: CodeObject | undefined): Promise<void> {
  const opened = await readFile(file, engine, object);
  const processor = declaredTarget(opened.source, choice.processor)?.processor ?? processorNamed(choice.processor)!;
  const waveSize = waveSizeOn(processor, choice.wantedWaveSize);
  replaceWork({ processor: processor.name, waveSize, ...opened, fileName: file.name, isPristine: true });
}

/** Of several code objects it shows the first for the chosen processor, or else the very first. */
async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const objects = await listObjects(file, engine);
  offerObjects(file.name, objects, (object) => void reporting(() => show(file, object))());
  await show(file, objects.find(({ target }) => target.split(':')[0] === choice.processor) ?? objects[0]);
}

/** The work that the address holds, and what is wrong with the link. */
async function readAddress(): Promise<{ work?: Work; fault?: string }> {
  if (!location.hash) return { work: EXAMPLE };
  const linked = await fromFragment(location.hash).catch(() => undefined);
  if (!linked) return { fault: DAMAGED_LINK };
  const known = processorNamed(linked.processor);
  const processor = known ?? processorNamed(EXAMPLE.processor)!;
  const work = { processor: processor.name, waveSize: waveSizeOn(processor, linked.waveSize), source: linked.source };
  const fault = `This link is for '${linked.processor}', which is no known processor, so it is shown for ${work.processor}`;
  return { work: work.source === EXAMPLE.source ? { ...work, isPristine: true } : work, fault: known ? '' : fault };
}

async function followAddress(): Promise<void> {
  const { hash } = location;
  // A save that is still to come would write over the new link.
  clearTimeout(pause);
  const { work, fault } = await readAddress();
  if (hash !== location.hash) return;
  const isFollowed = work !== undefined && replaceWork(work);
  if (work) address.isCurrent = isFollowed;
  if (!isFollowed) void refresh();
  if (fault) showNotice(work ? `${fault}.` : `${fault}, so the source stays as it was.`, true);
}

async function copyLink(): Promise<void> {
  const link = await address.save(currentWork());
  if (!link) throw new Error('This source is too long for a link.');
  try {
    await navigator.clipboard.writeText(link);
  } catch (cause) {
    throw new Error('The browser keeps the clipboard from this page. Copy the link from the address bar.', { cause });
  }
  showNotice('The link is on the clipboard.');
}

function goToProblem(backwards: boolean): void {
  const problem = summary && nextProblem(summary.problems, editor.line, backwards);
  if (!problem) return;
  editor.goTo(problem.line, problem.from);
  editor.focus();
}

/** A finding is about the text as it was analysed, so nothing is done once that has changed. */
async function mend(hazard: Hazard | undefined): Promise<void> {
  const analysed = summary;
  if (!analysed || !hazard) return;
  const insertion = await engine.call('mend', currentWork(), hazard);
  if (summary !== analysed) return;
  editor.insert(insertion);
  editor.focus();
}

function connectControls(): void {
  byId('mend').onclick = reporting(() => mend(summary && shownProblem(summary.problems, editor.line)?.hazard));
  byId('open').onclick = (): void => fileInput.click();
  fileInput.onchange = reporting(() => {
    const [file] = fileInput.files!;
    fileInput.value = '';
    return openFile(file);
  });
  // The browser would leave the page for a dropped file.
  window.ondragover = window.ondrop = (event): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'drop') void reporting(() => openFile(event.dataTransfer!.files[0]))();
  };
  downloadButton.onclick = reporting(() => download(currentWork(), engine));
  byId('share').onclick = reporting(copyLink);
  byId('retry').onclick = refresh;
  byId('next').onclick = (): void => goToProblem(false);
  window.onkeydown = ({ key, shiftKey }): void => {
    if (key === 'F8') goToProblem(shiftKey);
  };
  window.onhashchange = reporting(followAddress);
  window.onstorage = listEarlierWork;
  // A phone may end a hidden page without any other event.
  document.onvisibilitychange = window.onpagehide = (): void => void saveDraft(currentWork());
  window.onbeforeunload = (event): void => {
    if (!saveDraft(currentWork()) && !address.isCurrent && !origin.isPristine) event.preventDefault();
  };
}

async function start(): Promise<void> {
  const [draft, linked] = [draftForAddress(), await readAddress()];
  const work = draft ?? linked.work ?? EXAMPLE;
  adopt(work);
  editor = new Editor(byId('editor'), work.source, {
    words: () => words,
    changed,
    moved: select,
    mend: (hazard) => void reporting(() => mend(hazard))(),
  });
  // The address is left as it came until there is something else to put there.
  if (work.source !== (linked.work ?? EXAMPLE).source) address.markStale();
  else if (linked.fault)
    showNotice(linked.work ? `${linked.fault}.` : `${linked.fault}, so here is the example.`, true);
  else if (work.processor !== linked.work?.processor || work.waveSize !== linked.work.waveSize) address.markStale();
  if (work.source === EXAMPLE.source) editor.goTo(EXAMPLE_LINE);
  listEarlierWork();
  connectControls();
  await refresh();
}

void reporting(start)();

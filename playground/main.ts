/** Connects the editor, the menus, the worker and the address. */
import { Address } from './address';
import { firstWork, readAddress } from './arrival';
import { TargetChoice } from './choice';
import { declaredTarget, processorNamed, waveSizeOn } from './declared-target';
import { DetailsPanel } from './details';
import { byId } from './dom';
import { saveDraft } from './draft';
import { keep, offerEarlierWork } from './earlier-work';
import { Editor } from './editor';
import { Engine } from './engine';
import { EXAMPLE, EXAMPLE_LINE } from './example';
import { download, downloadName, droppedFile, type Opened, readFile, readObject } from './files';
import { messageOf } from './format';
import { offerObjects } from './object-menu';
import type { Problem, Summary } from './protocol';
import { showResources } from './resources';
import { addNotice, nextProblem, shownProblem, showNotice, showStatus, showSummary } from './status';
import { showTuning, tuningAt } from './tuning';
import { jobOf, type Origin, originOf, type Settings, type Work } from './work';

const TYPING_PAUSE_MS = 120;

const fileInput = byId<HTMLInputElement>('file');
const downloadButton = byId<HTMLButtonElement>('download');

const engine = new Engine();
const address = new Address();
const panel = new DetailsPanel(byId('details'), engine);
const choice = new TargetChoice(() => {
  showNotice('');
  markChanged();
  void refresh();
});

let editor: Editor;
let origin: Origin = {};
/** None while the text or the target has changed since it was made. */
let summary: Summary | undefined;
/** The processor and wave size that the bytes on the page are for. */
let shownTarget: string | undefined;
let selectedLine: number | undefined;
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
  editor.show(null);
  showResources([]);
  showTuning([], goTo);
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
  const tuning = tuningAt(summary, line);
  void reporting(() => panel.show(line, problems, tuning))();
  // The editor takes no change while it tells of one.
  const lines = problems.flatMap(({ producerLine }) => producerLine ?? []);
  queueMicrotask(() => editor.markProducers(summary ? lines : []));
}

async function saveAddress(work: Work): Promise<void> {
  if ((await address.save(work)) || !origin.isPristine || editor.source !== work.source || saveDraft(work, false))
    return;
  addNotice('This source is too large for the browser to keep, so a reload will close it.');
}

async function refresh(): Promise<void> {
  clearTimeout(pause);
  const work = currentWork();
  if (!address.isCurrent) void reporting(() => saveAddress(work))();
  summary = selectedLine = undefined;
  const target = `${work.processor} wave${work.waveSize}`;
  if (target !== shownTarget) clearResults(`Assembling for ${work.processor}…`, false);
  downloadButton.title = downloadName(work);
  try {
    summary = await engine.analyse(jobOf(work));
  } catch (error) {
    return clearResults(messageOf(error), true);
  }
  if (!summary) return;
  shownTarget = target;
  editor.show(summary);
  showResources(summary.resources);
  showTuning(summary.tunings, goTo);
  downloadButton.disabled = summary.problems.some(({ severity }) => severity === 'error');
  select();
}

function adopt(work: Work): void {
  origin = originOf(work);
  choice.set(work);
  offerObjects(work.bundle, (other) => void reporting(async () => show(await readObject(other, engine)))());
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

/** Every replacement of the source goes through here, so that none loses typed work. */
function replaceWork({ source, ...next }: Work): boolean {
  const outcome = keep(currentWork());
  if (outcome === 'cancelled') return false;
  editor.replace(source, settings(), next);
  offerEarlierWork(replaceWork);
  if (outcome === 'kept') showNotice('The former source is under “Earlier work”.');
  return true;
}

function show(opened: Opened): boolean {
  const processor = declaredTarget(opened.source, choice.processor)?.processor ?? processorNamed(choice.processor)!;
  return replaceWork({ processor: processor.name, waveSize: waveSizeOn(processor, choice.wantedWaveSize), ...opened });
}

async function openFile({ file, notice }: { file: File | undefined; notice?: string }): Promise<void> {
  if (file && show(await readFile(file, engine, choice.processor)) && notice) addNotice(notice);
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

function goTo(line: number, offset?: number): void {
  editor.goTo(line, offset);
  editor.focus();
}

function goToProblem(backwards: boolean): void {
  const problem = summary && nextProblem(summary.problems, editor.line, backwards);
  if (problem) goTo(problem.line, problem.from);
}

/** A finding is about the text as it was analysed, so nothing is done once that has changed. */
async function mend(problem: Problem | undefined): Promise<void> {
  if (!problem || !summary?.problems.includes(problem)) return;
  editor.edit(await engine.call('mend', problem.index));
  editor.focus();
}

function connectControls(): void {
  byId('mend').onclick = reporting(() => mend(summary && shownProblem(summary.problems, editor.line)));
  byId('open').onclick = (): void => fileInput.click();
  fileInput.onchange = reporting(() => {
    const [file] = fileInput.files!;
    fileInput.value = '';
    return openFile({ file });
  });
  // The browser would leave the page for a dropped file.
  window.ondragover = window.ondrop = (event): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'drop') void reporting(() => openFile(droppedFile(event.dataTransfer!)))();
  };
  downloadButton.onclick = reporting(() => download(currentWork(), engine));
  byId('share').onclick = reporting(copyLink);
  byId('retry').onclick = refresh;
  byId('next').onclick = (): void => goToProblem(false);
  window.onkeydown = ({ key, shiftKey }): void => {
    if (key === 'F8') goToProblem(shiftKey);
  };
  window.onhashchange = reporting(followAddress);
  window.onstorage = (): void => offerEarlierWork(replaceWork);
  // A phone may end a hidden page without any other event.
  document.onvisibilitychange = window.onpagehide = (): void => void saveDraft(currentWork(), address.isCurrent);
  window.onbeforeunload = (event): void => {
    if (!saveDraft(currentWork(), address.isCurrent) && !origin.isPristine) event.preventDefault();
  };
}

async function start(): Promise<void> {
  const { work, isInAddress, notice } = await firstWork();
  adopt(work);
  editor = new Editor(byId('editor'), work.source, {
    complete: (position) => engine.call('complete', jobOf(currentWork()), position),
    spans: async (lines) => (summary ? engine.call('spans', lines) : []),
    changed,
    moved: select,
    mend: (problem) => void reporting(() => mend(problem))(),
  });
  if (!isInAddress) address.markStale();
  if (notice) showNotice(notice, true);
  if (work.source === EXAMPLE.source) editor.goTo(EXAMPLE_LINE);
  offerEarlierWork(replaceWork);
  connectControls();
  await refresh();
  // On a narrow screen the notes have made the lines taller.
  editor.revealCursor();
}

void reporting(start)();

/** The two menus for the processor and the wave size. */
import type { ProcessorInfo } from '../src/inspect';
import { declaredTarget, processorNamed, PROCESSORS, waveSizeOn } from './declared-target';
import { byId } from './dom';
import type { Job, WaveSize } from './protocol';

export class TargetChoice {
  private readonly processorMenu = byId<HTMLSelectElement>('processor');
  private readonly waveMenu = byId<HTMLSelectElement>('wave');
  /** The last size that was chosen where there was a choice. It outlasts processors that lack it. */
  wantedWaveSize: number | undefined;
  /** What `.amdgcn_target` named when last seen. The menu follows it only when it changes, so the user can overrule it. */
  private declared: ProcessorInfo | undefined;

  constructor(changed: () => void) {
    const label = ({ name, aliases }: ProcessorInfo): string => (aliases.length > 0 ? `${name} (${aliases[0]})` : name);
    this.processorMenu.append(...PROCESSORS.map((processor) => new Option(label(processor), processor.name)));
    this.processorMenu.onchange = changed;
    this.waveMenu.onchange = (): void => {
      this.wantedWaveSize = this.waveSize;
      changed();
    };
  }

  get processor(): string {
    return this.processorMenu.value;
  }

  get waveSize(): WaveSize {
    return Number(this.waveMenu.value) as WaveSize;
  }

  /** Takes the job's choice as it is, whatever its source declares. */
  set({ processor: name, waveSize, source }: Job): void {
    const processor = processorNamed(name) ?? PROCESSORS[0];
    this.processorMenu.value = processor.name;
    if (processor.waveSizes.length > 1) this.wantedWaveSize = waveSize;
    this.declared = declaredTarget(source, processor.name)?.processor;
    this.follow(source);
  }

  /** Brings both menus in line with the source and with each other. */
  follow(source: string): void {
    const declared = declaredTarget(source, this.processor);
    if (declared && declared.processor !== this.declared) this.processorMenu.value = declared.processor.name;
    this.declared = declared?.processor;

    const processor = processorNamed(this.processor)!;
    const fixed = declared?.processor === processor ? declared.waveSize : undefined;
    const sizes = fixed ? [fixed] : processor.waveSizes;
    // Making the options anew would close the menu under the user's hand.
    if (Array.from(this.waveMenu.options, ({ value }) => value).join() !== sizes.join()) {
      this.waveMenu.replaceChildren(...sizes.map((size) => new Option(`wave${size}`, `${size}`)));
    }
    this.waveMenu.value = String(fixed ?? waveSizeOn(processor, this.wantedWaveSize));
    this.waveMenu.disabled = sizes.length === 1;
    this.waveMenu.title = fixed ? 'The comment after .amdgcn_target sets the wave size' : '';
  }
}

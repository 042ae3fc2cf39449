import { type Event, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException } from 'js-yaml';
import { MetadataError } from './error';
import { strictYaml } from './loose-yaml';
import { readScalar, type Scalar } from './scalar';
import { MAX_METADATA_DEPTH, type MetadataNode } from './tree';

class TreeBuilder {
  /** The first event opens the document. */
  private next = 1;
  private at = 0;

  constructor(
    private readonly yaml: string,
    private readonly events: readonly Event[],
  ) {}

  node(): MetadataNode {
    const event = this.events[this.next++];
    switch (event?.type) {
      case EVENT_ID.SCALAR: {
        const text = getScalarValue(this.yaml, event);
        const tag = event.tagStart < 0 ? '' : this.yaml.slice(event.tagStart, event.tagEnd);
        // LLVM takes a missing value for an empty list: `.args:` is how a kernel without arguments is often written.
        if (text === '' && event.style === SCALAR_STYLE.PLAIN) return { kind: 'list', at: this.at, items: [] };
        this.at = event.valueStart;
        const value = readScalar(text, tag);
        if (value === undefined) throw this.fault(`${JSON.stringify(text)} is no ${tag}`);
        return { kind: 'scalar', at: this.at, value, text };
      }
      case EVENT_ID.SEQUENCE: {
        const items: MetadataNode[] = [];
        this.at = event.start;
        while (!this.closes()) items.push(this.node());
        return { kind: 'list', at: event.start, items };
      }
      case EVENT_ID.MAPPING: {
        const entries = new Map<Scalar, MetadataNode>();
        this.at = event.start;
        while (!this.closes()) {
          const key = this.node();
          if (key.kind !== 'scalar') throw this.fault('a key must be a name or a number');
          if (entries.has(key.value)) throw this.fault(`duplicated mapping key '${key.text}'`);
          entries.set(key.value, this.node());
        }
        return { kind: 'map', at: event.start, entries };
      }
      case EVENT_ID.ALIAS:
        this.at = event.anchorStart;
        throw this.fault('YAML aliases are not supported');
      default:
        throw this.fault('the block is empty');
    }
  }

  private closes(): boolean {
    if (this.events[this.next].type !== EVENT_ID.POP) return false;
    this.next++;
    return true;
  }

  private fault(cause: string): MetadataError {
    return new MetadataError(this.at, cause);
  }
}

export function parseMetadata(text: string): MetadataNode {
  const yaml = strictYaml(text);
  try {
    return new TreeBuilder(yaml, parseEvents(yaml, { maxDepth: MAX_METADATA_DEPTH })).node();
  } catch (error) {
    if (error instanceof YAMLException) throw new MetadataError(error.mark?.position ?? 0, error.reason);
    throw error;
  }
}

/** The keys that AMDGPUUsage gives a type ("Code Object V3 Metadata" and later). Any other key is kept as it is. */
export type Rule =
  | { readonly kind: 'integer' | 'boolean' }
  | { readonly kind: 'string'; readonly choices?: readonly string[] }
  | { readonly kind: 'list'; readonly item: Rule; readonly length?: number }
  | MapRule;

export interface MapRule {
  readonly kind: 'map';
  readonly noun: string;
  readonly required: readonly string[];
  readonly keys: ReadonlyMap<unknown, Rule>;
}

const map = (noun: string, { required, optional }: Record<'required' | 'optional', Record<string, Rule>>): Rule => ({
  kind: 'map',
  noun,
  required: Object.keys(required),
  keys: new Map([...Object.entries(required), ...Object.entries(optional)]),
});

const integer: Rule = { kind: 'integer' };
const boolean: Rule = { kind: 'boolean' };
const string: Rule = { kind: 'string' };
const oneOf = (...choices: string[]): Rule => ({ kind: 'string', choices });
const integers = (length: number): Rule => ({ kind: 'list', item: integer, length });
const perDimension = (name: string): string[] => ['x', 'y', 'z'].map((dimension) => `${name}_${dimension}`);

const HIDDEN_ARGUMENTS = [
  ...['block_count', 'group_size', 'remainder', 'global_offset'].flatMap(perDimension),
  'grid_dims',
  'none',
  'printf_buffer',
  'hostcall_buffer',
  'heap_v1',
  'default_queue',
  'completion_action',
  'multigrid_sync_arg',
  'dynamic_lds_size',
  'private_base',
  'shared_base',
  'queue_ptr',
].map((name) => `hidden_${name}`);

const access = oneOf('read_only', 'write_only', 'read_write');

const argument: Rule = map('argument', {
  required: {
    '.size': integer,
    '.offset': integer,
    '.value_kind': oneOf(
      ...['by_value', 'global_buffer', 'dynamic_shared_pointer', 'sampler', 'image', 'pipe', 'queue'],
      ...HIDDEN_ARGUMENTS,
    ),
  },
  optional: {
    '.name': string,
    '.type_name': string,
    '.pointee_align': integer,
    '.address_space': oneOf('private', 'global', 'constant', 'local', 'generic', 'region'),
    '.access': access,
    '.actual_access': access,
    '.is_const': boolean,
    '.is_restrict': boolean,
    '.is_volatile': boolean,
    '.is_pipe': boolean,
  },
});

const kernel: Rule = map('kernel', {
  required: {
    '.name': string,
    '.symbol': string,
    '.kernarg_segment_size': integer,
    '.kernarg_segment_align': integer,
    '.group_segment_fixed_size': integer,
    '.private_segment_fixed_size': integer,
    '.wavefront_size': integer,
    '.sgpr_count': integer,
    '.vgpr_count': integer,
    '.max_flat_workgroup_size': integer,
  },
  optional: {
    '.language': oneOf('OpenCL C', 'OpenCL C++', 'HCC', 'HIP', 'OpenMP', 'Assembler'),
    '.language_version': integers(2),
    '.args': { kind: 'list', item: argument },
    '.reqd_workgroup_size': integers(3),
    '.workgroup_size_hint': integers(3),
    '.cluster_dims': integers(3),
    '.vec_type_hint': string,
    '.device_enqueue_symbol': string,
    '.uses_dynamic_stack': boolean,
    '.workgroup_processor_mode': integer,
    '.sgpr_spill_count': integer,
    '.vgpr_spill_count': integer,
    '.uniform_work_group_size': integer,
  },
});

export const METADATA_SCHEMA: Rule = map('the metadata', {
  required: { 'amdhsa.version': integers(2), 'amdhsa.kernels': { kind: 'list', item: kernel } },
  optional: { 'amdhsa.printf': { kind: 'list', item: string } },
});

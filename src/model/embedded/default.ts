/** What `--model local` runs. */
export const DEFAULT_EMBEDDED_MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';

/** Pinned, so that a change on the hub cannot change anyone's results. */
export const DEFAULT_REVISION = 'a10cc1512eabd3dde888204e902eca88bddb4951';

import { z } from 'zod';
import { validate } from '../common/validate.ts';
import type { View } from '../report/view/server.ts';

export type { View };

const optionsSchema = z.strictObject({ port: z.int().min(0).max(65_535).default(0) });

export interface ViewOptions {
  /** By default, any free one. */
  readonly port?: number;
}

/** Serves a running or finished run's pages on 127.0.0.1, until `close`. */
export async function view(folder: string, options: ViewOptions = {}): Promise<View> {
  const { port } = validate(optionsSchema, options);
  const { serve } = await import('../report/view/server.ts');
  return serve(folder, port);
}

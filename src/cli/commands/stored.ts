import type { Command } from 'commander';
import { grantFlags, grantsIn, jsonFlag, limitFlags, number, word } from '../flags.ts';
import { perform } from '../perform.ts';

/** The commands that take a run's folder. */
export function addStoredRunCommands(program: Command): void {
  const onFolder = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<dir>', "the run's folder");

  const resume = onFolder('resume', 'go on with a stopped, killed or failed run; no reply is paid for twice')
    .optionsGroup('A greater length, also for a complete run:')
    .option('--steps <n>', 'of a chain, in all', number)
    .option('--generations <n>', 'of an evolution of formulas or controllers, in all', number)
    .option('--iterations <n>', 'of an evolution of code, in all', number);
  jsonFlag(grantFlags(limitFlags(resume))).action((folder, { json: _, ...flags }) => {
    const { grants, rest: limits } = grantsIn(flags);
    return perform(resume, (ramify, hooks) => ramify.resume(folder, limits, { ...hooks, grants }));
  });

  const replay = onFolder('replay', 'reproduce a run from its recorded replies, with no model');
  jsonFlag(replay).action((folder) => perform(replay, (ramify, hooks) => ramify.replay(folder, hooks)));

  const report = onFolder('report', "write a run's report.html anew");
  report.option('--figures', 'also write each figure as SVG and PNG, and each table as CSV');
  jsonFlag(report).action((folder, { figures }) =>
    perform(report, async (ramify) => {
      const result = await ramify.report(folder, { figures });
      if (result.files)
        console.error(`Wrote ${result.files.length} files to figures/ and tables/ in the run's folder.`);
      return result;
    }),
  );

  const exporter = onFolder('export', 'print every candidate of a run, failed ones too');
  exporter.option('--format <name>', 'jsonl (the default), csv or graphml', word).action((folder, { format }) =>
    perform(exporter, async (ramify, { signal }) => {
      for (const piece of ramify.exportRun(folder, format)) {
        if (signal?.aborted) break;
        if (!process.stdout.write(piece)) await new Promise((resolve) => process.stdout.once('drain', resolve));
      }
      return undefined;
    }),
  );
}

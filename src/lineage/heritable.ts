import type { Candidate, Program } from './candidate.ts';

/** What earned a candidate's score, and what it passes on: its fitted or simplified form, where scoring gave one. */
export function heritable({ program, evaluation }: Candidate): Program {
  return (evaluation?.ok && evaluation.refined) || program;
}

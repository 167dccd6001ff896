import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { InputError, messageOf, RamifyError } from '../common/errors.ts';
import type { Bodies, Details, EventType, StoredEvent } from './events.ts';
import { folderOfRun, LOCK_FILE, STORE_FILE } from './folder.ts';

/** Stamped in the file as `user_version`. Raise it, and add a migration, when a stored event changes its meaning. */
const FORMAT_VERSION = 2;
const APPLICATION_ID = 0x52_41_4d_59;
const SCHEMA = `
  CREATE TABLE events (
    seq INTEGER PRIMARY KEY, run INTEGER NOT NULL, type TEXT NOT NULL, key INTEGER NOT NULL, at REAL NOT NULL,
    body TEXT NOT NULL, detail TEXT
  ) STRICT;
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};`;
/** Free work makes candidates and scores by the ten thousand, so those that follow each other share a row. */
const LARGEST_BATCH = 200;
const PAGE_OF_EVENTS = 10 * LARGEST_BATCH;
const SOON_MS = 100;

type Row = [seq: number, run: number, type: string, key: number, at: number, body: string, detail: string | null];
type Batched = [type: EventType, key: number, body: unknown];
/** Its `seq` and `at` are those of its last event. */
type Batch = Omit<StoredEvent, 'type' | 'body'> & { readonly type: 'batch'; readonly body: readonly Batched[] };

function eventsIn(row: StoredEvent | Batch): StoredEvent[] {
  if (row.type !== 'batch') return [row];
  const { run, at } = row;
  const first = row.seq + 1 - row.body.length;
  return row.body.map(([type, key, body], index) => ({ seq: first + index, run, type, key, at, body }) as StoredEvent);
}

/** A run's SQLite file: one log that is only ever appended to. Text is kept as JSON, so any string survives. */
export class Store {
  readonly folder: string;
  /** Told of the events that are appended, by the time of their commit, which saves reading them back. */
  onEvent?: (event: StoredEvent) => void;
  readonly #database: DatabaseSyncInstance;
  readonly #lock?: DatabaseSyncInstance;
  readonly #insert: StatementSyncInstance;
  readonly #begin: StatementSyncInstance;
  readonly #commit: StatementSyncInstance;
  readonly #clockOrigin: number;
  #seq: number;
  #pending: Row[] = [];
  #batch: Batched[] = [];
  #batchRun = 0;
  #timer: NodeJS.Timeout | undefined;
  #isBehind = false;

  /** `create` needs a claimed folder. `write` and `create` keep any other writer out until `close`. */
  constructor(path: string, mode: 'read' | 'write' | 'create') {
    this.folder = folderOfRun(path);
    if (mode !== 'read') this.#lock = lock(this.folder);
    try {
      this.#database = connect(join(this.folder, STORE_FILE), mode);
    } catch (error) {
      this.#lock?.close();
      throw error;
    }
    this.#insert = this.#database.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)');
    this.#begin = this.#database.prepare('BEGIN');
    this.#commit = this.#database.prepare('COMMIT');
    const last = this.#reading(() =>
      this.#database.prepare('SELECT seq, at FROM events ORDER BY seq DESC LIMIT 1').get(),
    );
    this.#seq = last?.seq ?? 0;
    this.#clockOrigin = performance.now() - (last?.at ?? 0) * 1000;
  }

  /** Time in use, summed over the first start and every resume. */
  get seconds(): number {
    // To the microsecond, as it is read back.
    return Math.round((performance.now() - this.#clockOrigin) * 1000) / 1e6;
  }

  /** Held back until `commit`, so that cheap work is written in batches. */
  append<T extends EventType>(
    run: number,
    type: T,
    key: number,
    body: Bodies[T],
    detail?: Details[T & keyof Details],
  ): void {
    const isBatched = type === 'candidate' || type === 'score';
    if (!isBatched || run !== this.#batchRun || this.#batch.length === LARGEST_BATCH) this.#endBatch();
    this.#batchRun = run;
    if (isBatched) this.#batch.push([type, key, body]);
    else {
      const [at, json] = [this.seconds, JSON.stringify(body)];
      this.#pending.push([++this.#seq, run, type, key, at, json, detail ? JSON.stringify(detail) : null]);
      this.onEvent?.({ seq: this.#seq, run, type, key, at, body: JSON.parse(json) });
    }
  }

  /** All that is pending is written, or none of it and it stays pending. */
  commit(): void {
    this.#endBatch();
    if (this.#pending.length === 0) return;
    try {
      this.#begin.run();
      for (const row of this.#pending) this.#insert.run(...row);
      this.#commit.run();
      this.#pending = [];
      this.#isBehind = false;
    } catch (error) {
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK');
      throw new RamifyError(
        `Cannot write to ${this.folder}: ${messageOf(error)}. What was written before is safe, and "ramify resume" goes on from it.`,
      );
    }
  }

  /** For what a resume would make again. Most of it goes with the next commit, and so costs none of its own. */
  commitSoon(): void {
    if (this.#isBehind) this.commit();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      try {
        this.commit();
      } catch {
        // It stays pending, and the next to write is told the cause.
        this.#isBehind = true;
      }
    }, SOON_MS);
  }

  /** Committed events in order, from the one after `seq`. */
  *events(after = 0): Generator<StoredEvent> {
    // One JSON text for a page of rows costs far less than carrying each column across to JavaScript.
    const page = this.#database.prepare(`
      SELECT '[' || group_concat(format('{"seq":%d,"run":%d,"type":"%s","key":%d,"at":%f,"body":%s}',
        seq, run, type, key, at, body), ',' ORDER BY seq) || ']' AS json
      FROM events WHERE seq > ?1 AND seq <= ?1 + ${PAGE_OF_EVENTS}`);
    for (let seq = after; ; ) {
      const rows: (StoredEvent | Batch)[] = this.#reading(() => JSON.parse(page.get(seq).json ?? '[]'));
      if (rows.length === 0) return;
      for (const row of rows) yield* eventsIn(row);
      seq = rows.at(-1)!.seq;
    }
  }

  detailOf<T extends keyof Details>(event: Pick<StoredEvent<T>, 'seq'> & { readonly type: T }): Details[T] {
    const row = this.#database.prepare('SELECT detail FROM events WHERE seq = ?');
    return this.#reading(() => JSON.parse(row.get(event.seq).detail));
  }

  close(): void {
    clearTimeout(this.#timer);
    // The library keeps the file open until its statements are collected, so the log would stay beside it till then.
    try {
      if (this.#lock) this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // On a full disk the log stays, and is read with the file.
    }
    this.#database.close();
    this.#lock?.close();
  }

  #endBatch(): void {
    const body = this.#batch;
    if (body.length === 0) return;
    this.#batch = [];
    this.#seq += body.length;
    const batch: Batch = { seq: this.#seq, run: this.#batchRun, type: 'batch', key: 0, at: this.seconds, body };
    this.#pending.push([batch.seq, batch.run, batch.type, batch.key, batch.at, JSON.stringify(body), null]);
    if (this.onEvent) eventsIn(batch).forEach(this.onEvent);
  }

  #reading<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw new InputError(`Cannot read ${join(this.folder, STORE_FILE)}, which may be damaged: ${messageOf(error)}.`);
    }
  }
}

function connect(file: string, mode: 'read' | 'write' | 'create', isFrozen = false): DatabaseSyncInstance {
  let database: DatabaseSyncInstance | undefined;
  try {
    // A reader does not open read-only: it must be able to fold in the log that a killed writer left.
    database = new DatabaseSync(isFrozen ? `${pathToFileURL(file)}?immutable=1` : file, { timeout: 5000 });
    if (mode === 'create') database.exec(`PRAGMA journal_mode = WAL; BEGIN; ${SCHEMA} COMMIT;`);
    const stamp = database.prepare('SELECT * FROM pragma_application_id, pragma_user_version').get();
    if (stamp.application_id !== APPLICATION_ID) throw new Error('it is not a ramify store');
    if (stamp.user_version > FORMAT_VERSION) throw new Error(`its format, ${stamp.user_version}, needs a newer ramify`);
    database.exec(mode === 'read' ? 'PRAGMA query_only = ON' : 'PRAGMA synchronous = NORMAL');
    // What is appended from now on is in the present format.
    if (mode === 'write' && stamp.user_version < FORMAT_VERSION)
      database.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
    return database;
  } catch (error) {
    database?.close();
    // In a read-only folder SQLite cannot make the log's index. With no log, the file alone is the whole run.
    const hasLog = Boolean(statSync(`${file}-wal`, { throwIfNoEntry: false })?.size);
    const isReadOnly = /readonly|unable to open/.test(messageOf(error));
    if (mode === 'read' && !isFrozen && isReadOnly && !hasLog) return connect(file, mode, true);
    throw new InputError(`Cannot open ${file}: ${messageOf(error)}.`);
  }
}

/** A lock of the operating system's, so it is gone the moment that its process is. */
function lock(folder: string): DatabaseSyncInstance {
  let holder: DatabaseSyncInstance | undefined;
  try {
    holder = new DatabaseSync(join(folder, LOCK_FILE));
    holder.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return holder;
  } catch (error) {
    holder?.close();
    const isBusy = /locked/.test(messageOf(error));
    throw new InputError(
      isBusy ? `Another process is running ${folder}.` : `Cannot write to ${folder}: ${messageOf(error)}.`,
    );
  }
}

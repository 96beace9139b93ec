import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { messageOf } from "@/lib/result";
import { explainStoreFault } from "./faults";
import { migrate } from "./migrations";

const BUSY_MS = 30_000;

export type SqlValue = string | number | null;

/** SQLite, synchronously: a transaction cannot interleave with another request's statements. */
export interface Store {
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  run(sql: string, ...values: SqlValue[]): { changes: number; lastInsertRowid: number };
  /** Several statements, with no values. */
  exec(sql: string): void;
  /** All or nothing. An inner transaction joins the outer one. */
  transaction<T>(work: () => T): T;
  close(): void;
}

export function storeFile(folder: string): string {
  return join(folder, "store.sqlite");
}

/** WAL lets the server and the command line share the file, and survives a killed process. */
function enterWalMode(database: Database.Database): void {
  const deadline = Date.now() + BUSY_MS;
  for (;;) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      // SQLite ignores `busy_timeout` here, when processes start together on a new store.
      if (!messageOf(error).includes("database is locked") || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

export function openStore(folder: string): Store {
  const file = storeFile(folder);
  const explained = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw explainStoreFault(error, file);
    }
  };
  const database = explained(() => {
    mkdirSync(folder, { recursive: true });
    return new Database(file);
  });
  const statements = new Map<string, Database.Statement<[SqlValue[]]>>();
  const prepared = (sql: string): Database.Statement<[SqlValue[]]> => {
    const statement = statements.get(sql) ?? database.prepare<[SqlValue[]]>(sql);
    statements.set(sql, statement);
    return statement;
  };

  const store: Store = {
    all: <Row>(sql: string, ...values: SqlValue[]) =>
      explained(() => prepared(sql).all(values) as Row[]),
    get<Row>(sql: string, ...values: SqlValue[]) {
      const found = explained(() => prepared(sql).get(values)) as
        | { _metadata: unknown }
        | undefined;
      if (!found) return undefined;
      const { _metadata, ...row } = found;
      return row as Row;
    },
    run(sql, ...values) {
      const { changes, lastInsertRowid } = explained(() => prepared(sql).run(values));
      return { changes, lastInsertRowid: Number(lastInsertRowid) };
    },
    exec: (sql) => void explained(() => database.exec(sql)),
    transaction(work) {
      if (database.inTransaction) return work();
      store.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        store.exec("COMMIT");
        return result;
      } catch (error) {
        if (database.inTransaction) store.exec("ROLLBACK");
        throw error;
      }
    },
    close: () => void database.close(),
  };

  store.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
  explained(() => enterWalMode(database));
  // Each checkpoint waits for the disk, so they are fewer than by default.
  store.exec(
    "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 8000",
  );
  migrate(store, file);
  return store;
}

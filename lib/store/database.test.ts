import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/tests/support/temporary-store";
import { openStore, storeFile } from "./database";

test("reading the first of several rows does not hide what another process writes next", () => {
  const folder = temporaryFolder();
  const [reader, writer] = [openStore(folder), openStore(folder)];
  writer.exec("INSERT INTO settings VALUES ('a', '1'), ('b', '2')");
  expect(reader.get("SELECT name FROM settings ORDER BY name")).toEqual({ name: "a" });
  writer.exec("INSERT INTO settings VALUES ('c', '3')");
  expect(reader.get("SELECT count(*) AS n FROM settings")).toEqual({ n: 3 });
  expect(reader.get("SELECT name FROM settings WHERE name = ?", "d")).toBeUndefined();
});

test("a new store waits for another process that is creating it", async () => {
  const folder = temporaryFolder();
  const holdLock = `const database = new (require("libsql"))(process.argv[1]);
    database.exec("BEGIN IMMEDIATE");
    console.log("Locked.");
    setTimeout(() => database.exec("COMMIT"), 200);`;
  const other = spawn(process.execPath, ["-e", holdLock, storeFile(folder)]);
  await once(other.stdout, "data");
  expect(openStore(folder).get("PRAGMA journal_mode")).toEqual({ journal_mode: "wal" });
});

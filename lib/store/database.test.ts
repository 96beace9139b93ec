import { expect, test } from "vitest";
import { temporaryFolder } from "@/tests/support/temporary-store";
import { openStore } from "./database";

test("reading the first of several rows does not hide what another process writes next", () => {
  const folder = temporaryFolder();
  const [reader, writer] = [openStore(folder), openStore(folder)];
  writer.exec("INSERT INTO settings VALUES ('a', '1'), ('b', '2')");
  expect(reader.get("SELECT name FROM settings ORDER BY name")).toEqual({ name: "a" });
  writer.exec("INSERT INTO settings VALUES ('c', '3')");
  expect(reader.get("SELECT count(*) AS n FROM settings")).toEqual({ n: 3 });
  expect(reader.get("SELECT name FROM settings WHERE name = ?", "d")).toBeUndefined();
});

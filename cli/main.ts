import { Command } from "commander";
import { messageOf } from "@/lib/result";
import manifest from "@/package.json";
import { addCurveCommand } from "./curve";
import { addEvalCommand } from "./eval";
import { addEvolveCommand } from "./evolve";
import { addImportCommand } from "./import";
import { addMergeCommand } from "./merge";
import { addPairsCommand } from "./pairs";
import { addServeCommand } from "./serve";

const program = new Command("rubric-playground")
  .description(manifest.description)
  .version(manifest.version);

addServeCommand(program);
addPairsCommand(program);
addEvalCommand(program);
addMergeCommand(program);
addEvolveCommand(program);
addImportCommand(program);
addCurveCommand(program);

// A reader such as `head` may close the pipe early, which is no fault of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`);
  process.exitCode = 1;
}

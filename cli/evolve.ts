import type { Command } from "commander";

export function addEvolveCommand(_program: Command): void {}

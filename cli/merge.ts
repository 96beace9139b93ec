import type { Command } from "commander";

export function addMergeCommand(_program: Command): void {}

import type { Command } from "commander";

export function addCurveCommand(_program: Command): void {}

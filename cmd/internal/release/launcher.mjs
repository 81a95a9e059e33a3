#!/usr/bin/env node
// The `pairhelm` command of the npm package: it runs the program from this platform's package.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

function fail(message) {
	console.error(`pairhelm: ${message}`);
	process.exit(1);
}

function findProgram() {
	const platform = `${process.platform}-${process.arch}`;
	try {
		return createRequire(import.meta.url).resolve(`@pairhelm/${platform}/pairhelm`);
	} catch {
		const cure = "repeat the install, with npm's optional dependencies allowed";
		fail(`the program for ${platform} was not installed (there is one for Linux and macOS, on x64 and arm64); ${cure}`);
	}
}

const program = findProgram();
const args = process.argv.slice(2);
// From Node.js 22.15 the program takes this process's place, and gets its signals itself.
process.execve?.(program, [program, ...args], process.env);

const child = spawn(program, args, { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
// A terminal sends Ctrl+C to both of us, and a second one would cut the program's clean-up short.
process.on("SIGINT", () => {
	if (![0, 1, 2].some(isatty)) child.kill("SIGINT");
});

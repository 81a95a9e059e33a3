// The Go child, and the JSON lines that go to and from it.
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";

interface Message {
	id?: number;
	method?: string;
	body?: unknown;
	error?: string;
}

interface CallOptions {
	signal?: AbortSignal | undefined;
	onProgress?: (text: string) => void;
}

interface Pending extends CallOptions {
	resolve(body: unknown): void;
	reject(error: Error): void;
}

/** What the child may ask of Pi. Each method declares the body that Go sends it. */
export type Methods = Record<string, (body: never) => unknown>;

/** The program, and what the user should do if it is damaged. */
export interface Program {
	path: string;
	repair: string;
}

export function reason(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

/** Starts the program for one question, where there is no child or no way to wait for it. */
export function callOnce<Result>(program: string, method: string, body: unknown): Result {
	const input = `${JSON.stringify({ id: 1, method, body })}\n`;
	const answer: Message = JSON.parse(execFileSync(program, ["pi-bridge"], { input, encoding: "utf8", stdio: "pipe", timeout: 20_000 }));
	if (answer.error) throw new Error(answer.error);
	return answer.body as Result;
}

/** One run of the program. */
class Run {
	readonly ended: Promise<void>;
	private readonly process: ChildProcessWithoutNullStreams;
	private readonly pending = new Map<number, Pending>();
	private lastId = 0;
	private partial = "";
	private stderr = "";
	failure: Error | undefined;

	constructor(
		private readonly program: Program,
		private readonly methods: Methods,
		private readonly warn: (text: string) => void,
	) {
		// In its own process group it outlasts Ctrl+Z, and it ends when its stdin does.
		// The variable would make Go's idea of a glyph's width differ from Pi's.
		this.process = spawn(program.path, ["pi-bridge"], { detached: true, env: { ...process.env, RUNEWIDTH_EASTASIAN: "0" } });
		this.process.stdin.on("error", () => {});
		this.process.stdout.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
		this.process.stderr.setEncoding("utf8").on("data", (chunk: string) => {
			this.stderr = (this.stderr + chunk).slice(0, 300);
		});
		this.process.on("error", (error) => this.fail(`could not start (${error.message}); ${program.repair}, then /reload`));
		this.ended = new Promise((resolve) =>
			this.process.on("close", (code, signal) => {
				const cause = this.stderr.split("\n")[0] || signal || `exit code ${code}`;
				this.fail(`stopped (${cause}); the next use starts it again`);
				resolve();
			}),
		);
	}

	call<Result>(method: string, body: unknown, options: CallOptions = {}): Promise<Result> {
		if (this.failure) return Promise.reject(this.failure);
		const id = ++this.lastId;
		// A cancelled call still answers, with what it had done by then.
		const cancel = (): void => this.send({ id, method: "cancel" });
		return new Promise<Result>((resolve, reject) => {
			this.pending.set(id, { ...options, resolve, reject });
			this.send({ id, method, body });
			if (options.signal?.aborted) cancel();
			options.signal?.addEventListener("abort", cancel);
		}).finally(() => {
			this.pending.delete(id);
			options.signal?.removeEventListener("abort", cancel);
		});
	}

	send(message: Message): void {
		if (this.process.stdin.writable) this.process.stdin.write(`${JSON.stringify(message)}\n`);
	}

	/** Lets the child cancel its work and save, but never holds Pi for long. */
	async end(): Promise<void> {
		this.process.stdin.end();
		const timer = setTimeout(() => this.process.kill("SIGKILL"), 5000);
		await this.ended;
		clearTimeout(timer);
	}

	private fail(what: string): void {
		this.failure ??= new Error(`pairhelm ${what}.`);
		for (const call of this.pending.values()) call.reject(this.failure);
	}

	private read(chunk: string): void {
		const lines = chunk.split("\n");
		lines[0] = this.partial + lines[0];
		this.partial = lines.pop() ?? "";
		try {
			for (const line of lines) this.receive(JSON.parse(line));
		} catch {
			this.fail(`sent something that is not a message; ${this.program.repair}, then /reload`);
			void this.end();
		}
	}

	private receive({ id, method, body, error }: Message): void {
		const call = this.pending.get(id ?? 0);
		if (method === "progress") call?.onProgress?.(String(body));
		else if (method) void this.serve(id, method, body);
		else if (!error) call?.resolve(body);
		else if (call) call.reject(new Error(error));
		else this.warn(error);
	}

	private async serve(id: number | undefined, method: string, body: unknown): Promise<void> {
		try {
			const handle = this.methods[method];
			if (!handle) throw new Error(`the extension has no method ${method}; ${this.program.repair}, then /reload`);
			const result = await handle(body as never);
			if (id) this.send({ id, body: result });
		} catch (error) {
			if (id) this.send({ id, error: reason(error) });
		}
	}
}

/** The child of one Pi session. A call starts it if it is not running. */
export class Child {
	readonly methods: Methods = {};
	private run: Run | undefined;
	private greeted: Promise<unknown> | undefined;
	private closed = false;

	constructor(
		private readonly program: Program,
		private readonly greeting: () => unknown,
		private readonly warn: (text: string) => void,
	) {}

	/** Resolves once the child has restored the branch's selection. */
	async ready(): Promise<Run> {
		if (this.closed) throw new Error("This Pi session has ended.");
		if (!this.run || this.run.failure) {
			this.run = new Run(this.program, this.methods, this.warn);
			this.greeted = this.run.call("start", this.greeting());
		}
		const run = this.run;
		await this.greeted;
		return run;
	}

	async call<Result>(method: string, body?: unknown, options?: CallOptions): Promise<Result> {
		return (await this.ready()).call<Result>(method, body, options);
	}

	/** Tells a running child, and starts none. */
	notify(method: string, body?: unknown): void {
		this.run?.send({ method, body });
	}

	async close(): Promise<void> {
		this.closed = true;
		await this.run?.end();
	}
}

// Notices that a default has changed, so that its blocks and asks hold from the next call.
import { statSync, unwatchFile, watchFile } from "node:fs";

/** Each default file with its stamp, as it was when Go last read it. */
export type Stamps = Record<string, string>;

/** Go makes the same stamp, in branch/defaults.go. */
function stampOf(path: string): string {
	try {
		const file = statSync(path, { bigint: true, throwIfNoEntry: false });
		return file ? `${file.mtimeNs} ${file.size}` : "";
	} catch {
		return "";
	}
}

export class Defaults {
	/** Has Go take up the defaults. */
	follow: () => Promise<unknown> = async () => {};
	private stamps: Stamps = {};
	/** While Pi is idle, this keeps its footer and an open panel true. A failure shows at the next call. */
	private readonly onChange = (): void => void this.catchUp();

	seen(stamps: Stamps): void {
		for (const path of Object.keys(stamps))
			if (!(path in this.stamps)) watchFile(path, { persistent: false, interval: 1000 }, this.onChange);
		this.stamps = { ...this.stamps, ...stamps };
	}

	/** Gives the error if a default has changed and Go could not take it up. */
	async catchUp(): Promise<unknown> {
		if (Object.entries(this.stamps).every(([path, stamp]) => stampOf(path) === stamp)) return undefined;
		return this.follow().then(
			() => undefined,
			(error) => error,
		);
	}

	stop(): void {
		for (const path of Object.keys(this.stamps)) unwatchFile(path, this.onChange);
	}
}

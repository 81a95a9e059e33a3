/** Text from a page or a model must not drive the terminal. */
export function plain(text: string): string {
	return text
		.replace(/\r\n/g, "\n")
		.replace(/\t/g, "    ")
		.replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, "\ufffd");
}

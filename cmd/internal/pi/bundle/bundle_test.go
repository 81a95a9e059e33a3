package bundle

import (
	"strings"
	"testing"
)

const lazyEntry = `const { attach } = await import("./main.ts");`

func TestModulesAreJoinedOnceEachInTheOrderOfNeed(t *testing.T) {
	joined, err := Join(map[string][]byte{
		"index.ts": []byte(lazyEntry),
		"main.ts": []byte(`import { setTimeout as delay } from "node:timers/promises";
import type { Only } from "./types.ts";
import { a, type Shape } from "./a.ts";
import { B } from "./b.ts";
export async function attach() {}
`),
		"a.ts": []byte("import {\r\n\tB,\r\n} from \"./b.ts\";\r\nexport interface Shape {}\r\nexport const a = 1;\r\n"),
		"b.ts": []byte("import { type Shape } from \"./a.ts\";\nexport class B {}\n"),
	}, "index.ts")
	got := string(joined)
	const want = `const { attach } = await joinedModules();
// The other files of this folder, joined so that Pi starts sooner.
async function joinedModules() {
const modules = {};
modules["b.ts"] = await (async () => {

class B {}
return { B };
})();
modules["a.ts"] = await (async () => {
const { B } = modules["b.ts"];
interface Shape {}
const a = 1;
return { a };
})();
modules["main.ts"] = await (async () => {
const { setTimeout: delay } = await import("node:timers/promises");

const { a } = modules["a.ts"];
const { B } = modules["b.ts"];
async function attach() {}
return { attach };
})();
return modules["main.ts"];
}
`
	if err != nil || got != want {
		t.Errorf("the modules are joined as (%v):\n%s", err, got)
	}
}

func TestWhatCannotBeJoinedIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		`import * as fs from "node:fs";`: "use named imports",
		`export default () => {};`:       "use named imports",
		`export let count = 0;`:          "use named imports",
		`export { a } from "./a.ts";`:    "use named imports",
		`import { a } from "./main.ts";`: "imports itself",
		`import { a } from "./gone.ts";`: "gone.ts is missing",
	} {
		if _, err := Join(map[string][]byte{"index.ts": []byte(lazyEntry), "main.ts": []byte(source)}, "index.ts"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}

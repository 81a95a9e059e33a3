package redact

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const digitsAndLower = "0123456789abcdefghijklmnopqrstuvwxyz"

var alphabets = map[string]string{
	"d": digitsAndLower[:10],
	"h": digitsAndLower[:16],
	"H": strings.ToUpper(digitsAndLower[:16]),
	"l": digitsAndLower,
	"U": strings.ToUpper(digitsAndLower),
	"a": digitsAndLower + strings.ToUpper(digitsAndLower[10:]),
	"s": digitsAndLower + strings.ToUpper(digitsAndLower[10:]) + "-_",
	"b": digitsAndLower + strings.ToUpper(digitsAndLower[10:]) + "+/",
}

var hole = regexp.MustCompile(`\{\w\d+\}`)

// madeUp fills a format of testdata/vendors.txt, in which {h32} is 32 bytes of an alphabet.
func madeUp(format string, random *rand.Rand) string {
	format = strings.ReplaceAll(format, "{uuid}", "{h8}-{h4}-{h4}-{h4}-{h12}")
	return hole.ReplaceAllStringFunc(format, func(hole string) string {
		alphabet := alphabets[hole[1:2]]
		length, _ := strconv.Atoi(hole[2 : len(hole)-1])
		filled := make([]byte, length)
		for i := range filled {
			filled[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(filled)
	})
}

func TestVendorsTokensAreFoundUnderInnocentNames(t *testing.T) {
	formats, err := os.ReadFile("testdata/vendors.txt")
	if err != nil {
		t.Fatal(err)
	}
	const draws = 100
	random := rand.New(rand.NewPCG(1, 2))
	masked := regexp.MustCompile(`^const thing = "\[masked:\w+\]"\n$`)
	var none *Known
	missedInAll := 0
	for format := range strings.FieldsSeq(string(formats)) {
		var missed []string
		for range draws {
			token := madeUp(format, random)
			got, _ := Masker{}.File("a.go", `const thing = "`+token+"\"\n")
			_, inURL := none.InURL("https://example.com/a?x=" + token)
			_, inQuery := none.InQuery("why is " + token + " refused")
			if !masked.MatchString(got) || !inURL || !inQuery {
				missed = append(missed, token)
			}
		}
		missedInAll += len(missed)
		// By chance, a short random body reads as words.
		if len(missed) > draws/20 {
			t.Errorf("%s: missed %d of %d, such as %s", format, len(missed), draws, missed[0])
		}
	}
	t.Logf("missed %d of %d tokens", missedInAll, draws*len(strings.Fields(string(formats))))
}

func TestNamesWithAVendorsPrefixAreLeftAlone(t *testing.T) {
	for name := range strings.FieldsSeq(`pul-down-menu-with-a-very-long-class-name-here napi_create_threadsafe_function_with_callback
		test_serializationRoundTripWithNestedObjects secret_managerConfigurationPropertiesLoader re_compile_pattern_with_internal_flags
		dp.st.connection.pool.maximum.idle.timeout.seconds api-reference-for-the-streaming-endpoints fw_loadFirmwareImageFromStorageDevice
		SKIP_VALIDATION_OF_ALL_CERTIFICATES_NOW ACCANTONAMENTOSPECIALE ico-arrow-left-circle-outline-small-dark figd_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
		run_test_integrationWithDatabaseMigrations sha256-47DEQpj8HBSaTImW5JCeuQeRkm5NMpJWZG3hSuFU 4b1d3c9a7e5f2b8d6c4a0e9f7b5d3c1a8e6f4b2d0c`) {
		if got, _ := (Masker{}).File("a.js", "use('"+name+"')"); HasMask(got) {
			t.Errorf("%s became %s", name, got)
		}
	}
}

package redact

import (
	"path"
	"strings"
)

// IsCredentialFile reports whether a file, named by a path with slashes, exists to hold
// secrets. Such a file is withheld whole, since masking could miss some of them.
func IsCredentialFile(file string) bool {
	folder, name := path.Split(strings.ToLower(file))
	if isTemplate(name) || isEnvFile(name) && IsSecretSource(file) {
		return false
	}
	name = withoutBackupSuffix(name)
	switch {
	case isKeyFile(name), isToolCredentials(folder, name):
		return true
	case isEnvFile(name), isTerraformData(name):
		return !isSourceName(name)
	case isNamedForSecrets(name):
		return !holdsNoSettings(folder)
	}
	return false
}

// IsCredentialTemplate reports a file, such as .env.example, that shows which settings a
// credential file has.
func IsCredentialTemplate(file string) bool {
	name := strings.ToLower(path.Base(file))
	return isTemplate(name) && (strings.Contains(name, "env") || containsAny(name, "secret", "credential", ".tfvars", "rc.", ".vars"))
}

// isTemplate knows the files that show which settings exist, such as .env.example.
func isTemplate(name string) bool {
	_, suffixes, _ := strings.Cut(name, ".")
	for suffix := range strings.SplitSeq(suffixes, ".") {
		switch suffix {
		case "example", "sample", "template", "dist", "tmpl", "tpl", "schema":
			// api.example.com.key is named after a host.
			return !isKeyFile(withoutBackupSuffix(name))
		}
	}
	return false
}

func withoutBackupSuffix(name string) string {
	name = strings.TrimSuffix(name, "~")
	switch suffix := path.Ext(name); suffix {
	case ".bak", ".backup", ".old", ".orig", ".save":
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

func isKeyFile(name string) bool {
	switch path.Ext(name) {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".keytab", ".kdbx", ".ovpn", ".secret", ".kubeconfig":
		return true
	case "":
		return hasAnyPrefix(name, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
	}
	return false
}

func isEnvFile(name string) bool {
	return strings.HasSuffix(name, ".env") || name == ".envrc" || name == ".dev.vars" ||
		hasAnyPrefix(name, ".env.", ".env-", ".env_", ".envrc.", ".dev.vars.")
}

func isTerraformData(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfstate") || strings.Contains(name, ".tfstate.")
}

// isSourceName spares the code and the docs that are named after a settings file, such
// as .env.d.ts.
func isSourceName(name string) bool {
	return strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".md")
}

// isToolCredentials knows where common tools keep their logins.
func isToolCredentials(folder, name string) bool {
	switch name {
	case ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd", ".git-credentials",
		".dockercfg", ".dockerconfigjson", ".s3cfg", ".boto", ".vault-token", ".vault_pass", ".vault-pass", ".vault_password",
		".terraformrc", "credentials.tfrc.json", "application_default_credentials.json", ".credentials.json", "kubeconfig":
		return true
	}
	for part := range strings.SplitSeq(folder, "/") {
		switch part {
		case ".ssh", ".gnupg":
			return true
		case ".docker":
			// Projects keep their Dockerfiles and the settings of their containers here too.
			if name == "config.json" {
				return true
			}
		case ".aws", ".kube":
			// Projects keep their manifests and task definitions here too.
			stem, _, dotted := strings.Cut(name, ".")
			if !dotted || stem == "config" || stem == "credentials" || strings.Contains(folder, "/cache/") {
				return true
			}
		}
	}
	return false
}

// isNamedForSecrets knows the names that mean secrets among settings, and something else
// among translations.
func isNamedForSecrets(name string) bool {
	switch path.Ext(name) {
	case "":
		return name == "credentials"
	case ".json", ".yaml", ".yml", ".toml":
		stem, _, _ := strings.Cut(name, ".")
		if stem == "credentials" || stem == "secrets" || stem == "kubeconfig" || name == "auth.json" {
			return true
		}
	}
	return strings.HasSuffix(name, ".json") &&
		(hasAnyPrefix(name, "client_secret", "service-account", "service_account", "serviceaccountkey") || strings.Contains(name, "firebase-adminsdk"))
}

// holdsNoSettings knows the folders of translations and of schemas.
func holdsNoSettings(folder string) bool {
	for part := range strings.SplitSeq(folder, "/") {
		if isTranslationFolder(part) || isLocale(part) || part == "schema" || part == "schemas" {
			return true
		}
	}
	return false
}

func isTranslationFolder(name string) bool {
	switch name {
	case "i18n", "l10n", "intl", "locale", "locales", "_locales", "lang", "langs", "languages", "translation", "translations", "localization", "messages":
		return true
	}
	return false
}

var isLanguage = vocabulary("en de fr pt nl ru zh ja ko sv tr ar")

// isLocale knows en, pt-br and zh_cn.
func isLocale(name string) bool {
	hasRegion := len(name) == 5 && isOneOf(name[2], "-_")
	return (len(name) == 2 || hasRegion) && isLanguage(name[:2])
}

package redact

import "strings"

// tokenShapes lists the tokens that their issuers mark with a prefix.
func tokenShapes() (shapes []tokenShape) {
	add := func(shape tokenShape, prefixes string) {
		for prefix := range strings.FieldsSeq(prefixes) {
			shape.prefix = prefix
			shapes = append(shapes, shape)
		}
	}
	addUnmistakable(add)
	addRandom(add)
	addStructured(add)
	return shapes
}

func isCapitalOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }

// addUnmistakable adds the prefixes that nothing but a token has, and the best known others.
func addUnmistakable(add func(tokenShape, string)) {
	isPathByte := func(c byte) bool { return isSlug(c) || c == '/' }
	add(tokenShape{body: isWord, least: 16}, "sk_live_ sk_test_ rk_live_ rk_test_")
	add(tokenShape{body: isWord, least: 24}, "whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ shpat_ shpss_ shpca_ dop_v1_ lin_api_ glsa_")
	add(tokenShape{body: isSlug, least: 20}, "glpat- glrt- gldt- GOCSPX- dckr_pat_ AGE-SECRET-KEY-1 sb_secret_ sq0atp- sq0csp- PMAK-")
	add(tokenShape{body: isSlug, least: 10}, "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-1-")
	add(tokenShape{body: isSlug, least: 35}, "AIza")
	add(tokenShape{body: isCapitalOrDigit, least: 16}, "AKIA")

	add(tokenShape{body: isCapitalOrDigit, least: 16, fits: isNotWords}, "ASIA")
	add(tokenShape{body: isSlug, least: 20, fits: isNotWords}, "sk- hvs. tvly- ya29.")
	add(tokenShape{body: isSlug, least: 24, fits: isNotWords}, "BSA")
	add(tokenShape{body: isAlnum, least: 30, fits: isNotWords}, "npm_ hf_ gsk_ xai- pplx- r8_ sbp_ ntn_ dapi")
	add(tokenShape{body: isSlug, least: 50, fits: isNotWords}, "pypi-")
	add(tokenShape{body: isName, least: 41, fits: isNotWords}, "SG.")
	add(tokenShape{body: isName, least: 30}, "eyJ")
	add(tokenShape{body: isPathByte, least: 20, fits: isNotWords, public: true},
		"hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ discord.com/api/webhooks/ discordapp.com/api/webhooks/")
	add(tokenShape{body: func(c byte) bool { return isPathByte(c) || c == '@' }, least: 60, fits: isNotWords, public: true}, ".webhook.office.com/webhookb2/")
	add(tokenShape{body: func(c byte) bool { return isBase64(c) || c == '%' }, least: 30, fits: isNotWords, public: true}, "&sig= ?sig=")
}

// addRandom adds the prefixes that are followed by random text. They are grouped by its
// alphabet and its least length.
func addRandom(add func(tokenShape, string)) {
	random := func(body func(byte) bool, least int, prefixes string) {
		add(tokenShape{body: body, least: least, fits: hasRandomPart}, prefixes)
	}
	isEncoded := func(c byte) bool { return isBase64(c) || isSlug(c) }

	random(isSlug, 16, `
		glptt- glcbt- glffct- glft- glimt- glagent- gloas- glsoat- glwt- glrtr- GR1348941 _gitlab_session=
		xoxo- xoxc- xapp- NRAK- NRJS- NRII- NRIQ- NRAA- NRRA- AVNS_ tskey- CFPAT- CCIPAT_ CCIPRJ_ PMAT-
		FLWSECK- FLWPUBK- FLWSECK_TEST- FLWPUBK_TEST- sq0idp- sq0atb- sq0csb- BBFF- BBUS- APP_USR- Mid-server- SB-Mid-server-`)
	random(isSlug, 24, `
		dckr_oat_ dckr_jti_ figd_ figu_ figr_ fio-u- fo1_ HRKU- hvb. hvr. nvapi- pcsk_ lsv2_pt_ lsv2_sk_ ls__ tgp_v1_ jina_ llx-
		duffel_test_ duffel_live_ sgp_ sgph_ sgd_ slk_ s-s4t2ud- s-s4t2af- xkeysib- xsmtpsib- tk-us- sha256~ vercel_blob_rw_
		dnkey- xaat- xapt- signkey-prod- signkey-test- zpka_ waka_ wandb_v1_ cfut_ cfat_ cfk_ pdl_live_apikey_ pdl_sdbx_apikey_
		secret-live- secret-test- xnd_production_ xnd_development_ shltm_ persona_production_ persona_sandbox_ samsara_api_
		pat-na1- pat-na2- pat-eu1- pdus+_ endr+ y0_ y1_ y2_ y3_ 1//0 amzn1.oa2-cs.v1. Atza| Atzr| secret-token:`)
	random(isAlnum, 12, "FLWSECK_TEST- rzp_live_ rzp_test_ npg_ sm_aat_ sm_pat_ sm_sat_ sk_prod_ rk_prod_ tr_dev_ tr_stg_ tr_prod_")
	random(isAlnum, 24, `
		aio_ p8e- api_org_ hf_oauth_ bkua_ bkaa_ bkct_ bkpt_ bkpat_ bkar_ CLOJARS_ doo_v1_ dor_v1_ ico- lin_oauth_ pnu_ pnb_ pul- rdme_
		rubygems_ sntryu_ sntrya_ sntryi_ shippo_live_ shippo_test_ shppa_ shpua_ shptka_ squ_ sqp_ sqa_ sqb_ nfp_ nfc_ nfo_ nfu_ nfb_
		vcp_ vci_ vca_ vcr_ vck_ rnd_ csk- fw_ apify_api_ phx_ phs_ napi_ xau_ ddp_ ddo_ ddapp_ ddpat_ hcaik_ hcxik_ hcamk_ rootly_
		mlsn. rpa_ e2b_ csa_ ctp_ ramp_sec_ polar_oat_ polar_pat_ sk_sbox_ ak_live_ ak_test_ unkey_ slack_ nsec1`)
	random(isAlnum, 30, "sk_ pk_ ck_ cs_ secret_ live_ test_")
	random(isName, 30, `
		dp.pt. dp.st. dp.ct. dp.sa. dp.said. dp.scim. dp.audit. dt0c01. dt0s01. dt0s02. dt0s08. dt0s16. pscale_tkn_ pscale_pw_ pscale_oauth_
		tfp_ sk.eyJ pk.eyJ tk.eyJ p.eyJ VF.DM. snyk_uat. snyk_sat. v2.local. v3.local. v4.local. xoxe.xoxb- xoxe.xoxp-`)
	random(isEncoded, 30, "glc_ sntrys_ ops_ey fm1a_ fm1r_ fm2_ essu_ bedrock-api-key- xoxd- BBDC-")
}

// addStructured adds the tokens whose prefix alone says little, so that all of their format
// must fit.
func addStructured(add func(tokenShape, string)) {
	const uuid = `[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	format := func(prefixes, rest string) { add(tokenShape{format: anchored(rest)}, prefixes) }

	format("A3-", `[A-Z0-9]{6}-[A-Z0-9]{5,11}(-[A-Z0-9]{5}){3,4}`)     // 1Password
	format("pat", `[A-Za-z0-9]{14}\.[0-9a-f]{64}`)                     // Airtable
	format("LTAI", `[A-Za-z0-9]{12,26}`)                               // Alibaba
	format("AKCp", `[A-Za-z0-9]{60,80}`)                               // Artifactory
	format("cmVmd", `[A-Za-z0-9]{59}`)                                 // Artifactory
	format("ATATT ATCTT", `[\w=-]{50,}`)                               // Atlassian
	format("ATBB", `[A-Za-z0-9]{24,40}`)                               // Bitbucket
	format("ABIA ACCA A3T", `[A-Z0-9]{16,17}`)                         // AWS
	format("ABSK", `[A-Za-z0-9+/]{100,}={0,2}`)                        // AWS Bedrock
	format("b_", `[A-Za-z0-9][\w=-]{43}`)                              // Beamer
	format("access_token$", `(production|sandbox)\$\w{16}\$\w{32}`)    // Braintree
	format("4b1d", `[A-Za-z0-9]{38}`)                                  // ClickHouse
	format("v1.0-", `[0-9a-f]{24}-[0-9a-f]{100,}`)                     // Cloudflare
	format("cio", `[A-Za-z0-9]{32}`)                                   // crates.io
	format("dose fc- key- pubkey- pk.", `[0-9a-f]{32}`)                // Databricks, Firecrawl, Mailgun, LocationIQ
	format("sl.", `(u\.)?[\w=-]{130,}`)                                // Dropbox
	format("EZAK EZTK", `[A-Za-z0-9]{54}`)                             // EasyPost
	format("EAA", `([A-Za-z0-9]{90,}|A[\w-]{60})`)                     // Meta, Square
	format("eyJrIjoi", `[A-Za-z0-9]{60,}={0,3}`)                       // Grafana
	format("pat. sat.", `[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}`) // Harness
	format("oy2", `[a-z0-9]{43}`)                                      // NuGet
	format("API-", `[A-Z0-9]{26,34}`)                                  // Octopus
	format("re_", `[A-Za-z0-9]{8}_[A-Za-z0-9]{24}`)                    // Resend
	format("3MVG9", `[\w.]{60,}`)                                      // Salesforce
	format("KEY0", `[0-9A-F]{31}_[A-Za-z0-9]{22}`)                     // Telnyx
	format("AKID", `[A-Za-z0-9]{32}`)                                  // Tencent
	format("SK", `[0-9a-fA-F]{32}`)                                    // Twilio
	format("pa-", `[\w-]{43}`)                                         // Voyage
	format("AQVN", `[\w-]{35,38}`)                                     // Yandex
	format("YC", `[A-Z][\w-]{37}`)                                     // Yandex
	format("t1.", `[\w-]+={0,2}\.[\w-]{86}={0,2}`)                     // Yandex
	format("1000.", `[0-9a-f]{32}\.[0-9a-f]{32}`)                      // Zoho

	// Authress
	format("sc_ ext_ scauth_ authress_", `[A-Za-z0-9]{5,30}\.[A-Za-z0-9]{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}`)
	// Amazon MWS, Heroku, LaunchDarkly, Plaid, PubNub
	format("amzn.mws. HRKU- api- sdk- mob- access-sandbox- access-development- access-production- sub-c- pub-c-", uuid)

	// These have their mark after a part that varies.
	inside := func(before, marks, rest string) {
		add(tokenShape{lead: ending(before), format: anchored(rest)}, marks)
	}
	inside(`[\w~.]{3}`, "7Q~ 8Q~", `[\w~.-]{31,34}`)       // Microsoft Entra
	inside(`[A-Za-z0-9]{52}`, "JQQJ99", `[A-Za-z0-9]{26}`) // Azure
	inside(`[\w-]{11,22}`, ":APA91b", `[\w-]{100,}`)       // Firebase
	inside(`[0-9a-f]{32}`, "-us", `[0-9]{1,2}`)            // Mailchimp
	inside(`[A-Za-z0-9]{6}_[A-Za-z0-9]{29}`, "_mmk", ``)   // MaxMind
	inside(`[0-9]{5,16}`, ":AA", `[\w-]{32,33}`)           // Telegram
	inside(`[A-Za-z0-9]{14}`, ".atlasv1.", `[\w=-]{60,}`)  // Terraform
	// Any vendor's acme_live_… or acme_pat_….
	inside(`\b[a-z]{2,12}`, "_live_ _test_ _prod_ _pat_ _sk_ _api_ _key_ _token_ _secret_", `[A-Za-z0-9]{24,}`)
}

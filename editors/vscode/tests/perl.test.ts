import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { isPerl } from "../src/perl";

const PERL = [
  "#!/usr/bin/perl -w\n% odd\n",
  "#!/usr/bin/env perl\n",
  "#!/home/prolog/bin/perl\n",
  "use strict;\nuse warnings;\n",
  "\uFEFFuse 5.010;\r\n",
  "# Says hello.\n# Needs nothing else.\nprint 'hello' .\n  ' world';\n",
  'print "hello\\n"',
  'print("yes :- no");\n',
  "%ages = (ann => 3);\n",
  "$total = 0\n",
  "=head1 NAME\n\nIt does things.\n",
  "while (<>) {\n  chomp;\n}\n",
  "main(); # starts here.\n",
  "# Only a comment.\n",
  "1;\n",
];

const PROLOG = [
  "",
  "#!/usr/bin/env fourport\nmain :- a ;\n  b.\n",
  "#!/usr/bin/env -S swipl -g main\n",
  "% use strict;\n",
  "%Author = Ann\n",
  "/* my $x; */\n",
  ":- use_module(library(lists)).\n",
  "likes(ann, bob).\r\n",
  "likes(ann, bob)",
  "print(X) :- a ;\n  b.\n",
  "use(knife). % sharp;\n",
  "sub(X, Y, Z):-\n  Z is X - Y.\n",
  "digit --> [D], {\n  true }.\n",
  "# A beginner's comment.\nparent(tom, bob).\n",
];

test("Perl stays Perl", () => PERL.forEach((text) => assert.ok(isPerl(text), text)));

test("Prolog is claimed", () => PROLOG.forEach((text) => assert.ok(!isPerl(text), text)));

test("the example programs are claimed, also without their comments", () => {
  const names = readdirSync("../../programs").filter((name) => name.endsWith(".pl"));
  assert.ok(names.length > 0);
  for (const name of names) {
    const text = readFileSync(`../../programs/${name}`, "utf8");
    assert.ok(!isPerl(text) && !isPerl(text.replaceAll(/^%.*/gm, "")), name);
  }
});

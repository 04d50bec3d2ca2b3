// The Markdown parser, which needs no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseMarkdown } from '../web/markdown/blocks.js';
import { parseAnswer } from '../web/sandbox/answer.js';

/** A tree as `tag(children)`, with a link's address or a list's start in brackets. */
function written(trees) {
  const one = (tree) => {
    if (typeof tree === 'string') return tree;
    const detail = tree.attributes?.href ?? tree.attributes?.start;
    return `${tree.tag}${detail === undefined ? '' : `[${detail}]`}(${written(tree.children)})`;
  };
  return trees.map(one).join('');
}

function* branches(trees, depth = 1) {
  for (const tree of trees.filter((one) => typeof one !== 'string')) {
    yield { ...tree, depth };
    yield* branches(tree.children, depth + 1);
  }
}

const cases = (parse, table) => {
  for (const [text, expected] of table) assert.equal(written(parse(text)), expected, text);
};

test('blocks', () =>
  cases(parseMarkdown, [
    ['# One\r\ntwo\nthree\n\n#four', 'h3(One)p(two\nthree)p(#four)'],
    ['```rust\nlet *a* = 1;\n\n```\nafter', 'pre(code(let *a* = 1;\n))p(after)'],
    ['````\n```\n````', 'pre(code(```))'],
    ['```\nstill streaming', 'pre(code(still streaming))'],
    ['```a``` b', 'p(code(a) b)'],
    [
      'Steps:\n3. a\n\n4. b\n  - c\n  - d\n5) e',
      'p(Steps:)ol[3](li(p(a))li(p(b)ul(li(p(c))li(p(d))))li(p(e)))',
    ],
    [
      '1. a\n   ```\n     b\n   ```\n- c\nlazy\n\nout',
      'ol[1](li(p(a)pre(code(  b))))ul(li(p(c\nlazy)))p(out)',
    ],
    ['> a\n> > b\n\n* * *', 'blockquote(p(a)blockquote(p(b)))hr()'],
    [
      '| a | b |\n|:--|--:|\n| `x\\|y` | |\nend',
      'table(tr(th(a)th(b))tr(td(code(x|y))td()))p(end)',
    ],
    ['a | b\nc | d', 'p(a | b\nc | d)'],
  ]));

test('emphasis and code', () =>
  cases(parseMarkdown, [
    ['*a* **b** ***c*** ~~d~~ _e_', 'p(em(a) strong(b) em(strong(c)) s(d) em(e))'],
    ['**a *b* c** **d *e***', 'p(strong(a em(b) c) strong(d em(e)))'],
    ['**Note:** a_b_c, 2 * 3 * 4, ~5, **open', 'p(strong(Note:) a_b_c, 2 * 3 * 4, ~5, **open)'],
    ['`*a*` `` ` `` \\*b\\* `open', 'p(code(*a*) code(`) *b* `open)'],
    ['<b>a</b> <<.Goal>> &amp; C:\\dir', 'p(<b>a</b> <<.Goal>> &amp; C:\\dir)'],
  ]));

test('only web and mail addresses become links, and an image is a link', () =>
  cases(parseMarkdown, [
    ['[*a*](https://example.com/x_(y) "t")', 'p(a[https://example.com/x_(y)](em(a)))'],
    [
      '(see http://example.com/a_b_c).',
      'p((see a[http://example.com/a_b_c](http://example.com/a_b_c)).)',
    ],
    ['<mailto:a@example.com>', 'p(a[mailto:a@example.com](mailto:a@example.com))'],
    ['![cat](https://example.com/c.png)', 'p(a[https://example.com/c.png](Image: cat))'],
    ['[http://example.org](http://example.com)', 'p(a[http://example.com/](http://example.org))'],
    ...[
      'javascript:alert(1)',
      'JaVaScRiPt:x',
      '\u0001javascript:x',
      'data:text/html,x',
      '//example.com',
      '#token=x',
      'api/v1/me',
    ].map((address) => [`[a](${address})`, `p([a](${address}))`]),
  ]));

test('any text keeps its words in order, and gives only harmless elements', () => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const marks =
    '*,**,_,~~,`,[,![,],(,),\\,\n,\n\n, ,  ,> ,- ,# ,|,\n-|-\n,<,](javascript:x),](http://h/)'.split(
      ',',
    );
  const harmless = /^(p|h[3-6]|pre|code|ul|ol|li|blockquote|hr|table|tr|th|td|em|strong|s|a)$/;
  for (let round = 0; round < 5000; round++) {
    const pieces = Array.from({ length: 30 }, (_, at) =>
      random(3) ? marks[random(marks.length)] : `W${at}W`,
    );
    const text = pieces.join('');
    // What follows a code fence on its line names a language, and is not shown.
    if (/```|~~~/.test(text)) continue;
    const trees = parseMarkdown(text);
    const words = (from) => [...new Set(from.match(/W\d+W/g))];
    assert.deepEqual(words(written(trees)), words(text), JSON.stringify(text));
    for (const { tag, attributes } of branches(trees)) {
      assert.match(tag, harmless);
      if (tag === 'a') assert.match(attributes.href, /^http:\/\//);
    }
  }
});

test('long runs of marks give a shallow tree, no larger than the text', () => {
  const runs = [
    '> ',
    '- ',
    '1. ',
    '*a ',
    '**a *b ',
    '[',
    '[a](',
    '![',
    '`a``',
    '|',
    '*',
    '_a',
    '<http://',
    ' ',
  ];
  const texts = runs.map((run) => `${run.repeat(20_000)}x${' a*]'.repeat(5000)}`);
  texts.push(`${'a|'.repeat(5000)}\n${'-|'.repeat(5000)}\n${'|\n'.repeat(5000)}`);
  for (const text of texts) {
    const all = [...branches(parseMarkdown(text))];
    assert.ok(all.length <= text.length && all.every(({ depth }) => depth < 60), text.slice(0, 9));
  }
});

test("the prompts in the creator's answer are not read as Markdown", () => {
  const prompts = '---SYSTEM PROMPT--\n# *a*\n---USER PROMPT---\nb\n---END---';
  const foldedAway = `details(summary(The prompts, as the model wrote them)pre(${prompts}))`;
  cases(parseAnswer, [
    ['*Just* chat', 'p(em(Just) chat)'],
    ['Here:\n---SYSTEM PROMPT---\n*a*', 'p(Here:)pre(---SYSTEM PROMPT---\n*a*)'],
    [`Here:\n\`\`\`text\n${prompts}\n\`\`\`\n*Done*`, `p(Here:)${foldedAway}p(em(Done))`],
  ]);
});

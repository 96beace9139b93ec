import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown";

const drawn = (text) =>
  renderToStaticMarkup(createElement(Markdown, { text }))
    .replace(/ (class|target|rel|tabindex)="[^"]*"/g, "")
    .replace(/^<div>|<\/div>$/g, "");

test.each([
  [
    "# A *b*\n\n**c** `d<e` ~~f~~ \\*",
    "<p>A <em>b</em></p><p><strong>c</strong> <code>d&lt;e</code> <del>f</del> \\*</p>",
  ],
  ["3. a\n   - [x] b", '<ol><li value="3">a<ul><li>[x] b</li></ul></li></ol>'],
  ["> a\n\n```js\n<b>\n```", "<blockquote><p>a</p></blockquote><pre>&lt;b&gt;</pre>"],
  [
    "|a|\n|-|\n|1|",
    "<div><table><thead><tr><th>a</th></tr></thead><tbody><tr><td>1</td></tr></tbody></table></div>",
  ],
  [
    "[a](https://a.example) [b](javascript:x) [c](/runs)",
    '<p><a href="https://a.example">a</a> [b](javascript:x) [c](/runs)</p>',
  ],
  [
    "![a](/a.png) <b>c</b>\n\n<div>d</div>",
    "<p>![a](/a.png) &lt;b&gt;c&lt;/b&gt;</p><p>&lt;div&gt;d&lt;/div&gt;</p>",
  ],
  ["a\n\n[1]: https://a.example", "<p>a</p><p>[1]: https://a.example</p>"],
])("%j", (text, html) => {
  expect(drawn(text)).toBe(html);
});

test.each([
  "3*33011356 = 101034068, and 2*3*4 or (a+b)*c*(d) or 2**3 + 4**5",
  "5~10 and 20~30",
  "if __name__ is \\(x^2\\)",
  "def f(*a):\n    return a*2",
])("%j reads as it was written", (text) => {
  expect(drawn(text)).toBe(`<p>${text}</p>`);
});

test("a list keeps the numbers that were written", () => {
  expect(drawn("1. a\n10. b")).toBe('<ol><li value="1">a</li><li value="10">b</li></ol>');
});

test.each([100, 10_000])("a list %i deep keeps its text", (depth) => {
  const html = drawn(`${"- ".repeat(depth)}end`);
  expect(html).toContain("- - end");
  expect(html.split("<ul>").length).toBeLessThan(12);
});

test("no text makes an element that loads or runs anything", () => {
  const part = fc.constantFrom(
    ..."<img src=x>|<script>|![|[|](|)|javascript:x|http://a|*|`|\n|\n\n|> |- |# | |a".split("|"),
  );
  const harmless =
    /^<\/?(p|ul|ol|li|blockquote|strong|em|del|pre|code|br\/|hr\/|a|a href="http[^"]*")>$/;
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const tags = drawn(parts.join("")).match(/<[^>]*>/g) ?? [];
      expect(tags.filter((tag) => !harmless.test(tag))).toEqual([]);
    }),
  );
});

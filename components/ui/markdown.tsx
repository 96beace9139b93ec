import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="font-semibold">{children}</p>;
}

// Text from a dataset or a model loads nothing, and adds nothing to the page's outline.
const COMPONENTS: Components = {
  img: ({ alt, src }) => `![${alt ?? ""}](${src ?? ""})`,
  a: ({ href, children }) => (
    <a href={href} className="link" target="_blank" rel="noreferrer">
      {children}
    </a>
  ),
  input: ({ checked }) => (checked ? "[x]" : "[ ]"),
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};

/** HTML in the text is shown as the characters that it is. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}

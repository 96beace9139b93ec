import dynamic from "next/dynamic";
import { memo, type ReactNode } from "react";
import { useUrlChoice } from "@/components/data/use-url-params";
import { SIDES, type Side } from "@/components/episode/evidence";
import { SIDE_LABELS, SIDE_TEXT } from "@/components/episode/side";
import { Card } from "@/components/ui/card";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Scroll } from "@/components/ui/scroll";
import { Verbatim } from "@/components/ui/verbatim";
import { useWorkbench } from "./workbench-context";

export const TEXT_VIEWS = ["markdown", "raw"] as const;

// Past this, parsing Markdown would freeze the page.
const LONGEST_MARKDOWN = 50_000;

const Markdown = dynamic(() => import("@/components/ui/markdown").then((m) => m.Markdown), {
  loading: () => null,
});

const Text = memo(function Text({ text }: { text: string }): ReactNode {
  const [view] = useUrlChoice("text", TEXT_VIEWS);
  if (!text.trim()) return <p className="text-muted italic">Empty</p>;
  const raw = view === "raw" || text.length > LONGEST_MARKDOWN;
  return raw ? <Verbatim>{text}</Verbatim> : <Markdown text={text} />;
});

const ACCENTS = { chosen: "border-t-2 border-t-chosen", rejected: "border-t-2 border-t-rejected" };

export function PairCards({ letters }: { letters: Record<Side, string | undefined> }): ReactNode {
  const { pair } = useWorkbench();
  const { messages, details } = pair;
  return (
    <div className="grid shrink-0 gap-2.5 sm:grid-cols-2 xl:h-[28%] xl:grid-cols-3 xl:grid-rows-1">
      <Card
        flush
        title="Conversation"
        className="border-t-2 sm:max-xl:col-span-2"
        actions={<span className="text-xs text-muted">{formatCount(messages.length, "turn")}</span>}
      >
        <Scroll className="flex flex-1 flex-col gap-2 p-3 max-xl:max-h-80">
          {messages.map(({ role, content }, index) => (
            <div key={index}>
              <p className="text-xs font-medium text-muted capitalize">{role}</p>
              <Text text={content} />
            </div>
          ))}
        </Scroll>
      </Card>
      {SIDES.map((side) => {
        const rank = side === "chosen" ? details.chosenRank : details.rejectedRank;
        return (
          <Card
            key={side}
            flush
            className={ACCENTS[side]}
            title={<span className={SIDE_TEXT[side]}>{SIDE_LABELS[side]}</span>}
            actions={
              <span className="text-xs text-muted">
                response {letters[side]}
                {rank !== undefined && ` · rank ${formatNumber(rank, 2)}`} ·{" "}
                {formatCount([...pair[side]].length, "character")}
              </span>
            }
          >
            <Scroll className="flex-1 p-3 max-xl:max-h-80">
              <Text text={pair[side]} />
            </Scroll>
          </Card>
        );
      })}
    </div>
  );
}

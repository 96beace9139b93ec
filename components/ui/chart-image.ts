import { saveFile } from "./save-file";
import {
  embeddedFont,
  FONT_FAMILY,
  plainColor,
  standaloneCopy,
  svgElement,
} from "./standalone-svg";

export type ChartCaption = {
  title: string;
  /** Small print under the chart: what the marks are, and of what data. */
  note?: string;
  /** A colour is any CSS colour, such as `var(--accent)`. */
  legend?: { label: string; color: string }[];
};

const PADDING = 16;
const LINE_HEIGHT = 18;
const SWATCH = 10;
const PNG_SCALE = 3;

const TITLE = { "font-size": 14, "font-weight": 600 };
const SMALL = { "font-size": 11, "font-weight": 400 };
type Type = typeof TITLE;

function widthOf(text: string, type: Type): number {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  context.font = `${type["font-weight"]} ${type["font-size"]}px ${FONT_FAMILY}`;
  return context.measureText(text).width;
}

function wrapped(text: string, type: Type, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer, type) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** The title, the legend, the chart and the note, from top to bottom on the theme's background. */
async function poster(chart: SVGSVGElement, caption: ChartCaption): Promise<SVGSVGElement> {
  const { width, height } = chart.getBoundingClientRect();
  const parts: SVGElement[] = [];
  let y = PADDING;
  function write(text: string, x: number, type: Type): void {
    const fill = plainColor(type === TITLE ? "var(--ink)" : "var(--muted)");
    parts.push(svgElement("text", { x, y: y + 12, fill, ...type }, text));
  }
  function writeLines(text: string, type: Type): void {
    for (const line of wrapped(text, type, width)) {
      write(line, PADDING, type);
      y += LINE_HEIGHT;
    }
  }

  writeLines(caption.title, TITLE);
  let x = PADDING;
  for (const { label, color } of caption.legend ?? []) {
    const room = SWATCH + 6 + widthOf(label, SMALL);
    if (x > PADDING && x + room > PADDING + width) [x, y] = [PADDING, y + LINE_HEIGHT];
    const fill = plainColor(color);
    parts.push(svgElement("rect", { x, y: y + 3, width: SWATCH, height: SWATCH, rx: 2, fill }));
    write(label, x + SWATCH + 6, SMALL);
    x += room + 14;
  }
  y += (x > PADDING ? LINE_HEIGHT : 0) + 6;
  parts.push(
    svgElement("g", { transform: `translate(${PADDING} ${y})` }, ...standaloneCopy(chart)),
  );
  y += height + 4;
  writeLines(caption.note ?? "", SMALL);

  const size = { width: Math.ceil(width + 2 * PADDING), height: Math.ceil(y + PADDING) };
  return svgElement(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONT_FAMILY },
    svgElement("title", {}, caption.title),
    svgElement("style", {}, await embeddedFont()),
    svgElement("rect", { ...size, fill: plainColor("var(--surface)") }),
    ...parts,
  );
}

async function asPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveChart(
  chart: SVGSVGElement,
  caption: ChartCaption,
  format: "svg" | "png",
): Promise<void> {
  const svg = new XMLSerializer()
    .serializeToString(await poster(chart, caption))
    // A label can come from a user's file, and XML has no way to write these characters.
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
  const file = format === "png" ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" });
  const words = caption.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
  saveFile(new File([file], `${words.join("-").slice(0, 80)}.${format}`, { type: file.type }));
}

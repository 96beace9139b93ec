export const FONT_FAMILY = "'Inter Variable', Inter, Helvetica, Arial, sans-serif";

const PAINTS = ["fill", "stroke"];
const SHAPE_STYLES = ["opacity", "fill-opacity", "stroke-opacity", "stroke-width"];
const TEXT_STYLES = ["font-size", "font-weight"];

/** What a pointer or the focus adds to a chart. */
const PASSING = ".recharts-tooltip-cursor, .recharts-active-dot";

export function svgElement<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Name] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.append(...children);
  return element;
}

/** As `rgb()` or `rgba()`, since drawing programs know neither variables nor `color-mix()`. */
export function plainColor(color: string): string {
  if (/^(rgb|none|url)/.test(color)) return color;
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = color;
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = getComputedStyle(probe).color;
  probe.remove();
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha = 255] = context.getImageData(0, 0, 1, 1).data;
  const channels = `${red}, ${green}, ${blue}`;
  return alpha === 255 ? `rgb(${channels})` : `rgba(${channels}, ${alpha / 255})`;
}

/** A drawing's contents, with what the page's style sheets gave each part written onto it. */
export function standaloneCopy(svg: SVGSVGElement): Element[] {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const originals = svg.querySelectorAll("*");
  // A scatter has thousands of marks and a handful of colours.
  const colors = new Map<string, string>();
  copy.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(originals[index] as Element);
    for (const name of PAINTS) {
      const paint = style.getPropertyValue(name);
      colors.set(paint, colors.get(paint) ?? plainColor(paint));
      element.setAttribute(name, colors.get(paint) as string);
    }
    for (const name of element.closest("text") ? [...SHAPE_STYLES, ...TEXT_STYLES] : SHAPE_STYLES) {
      element.setAttribute(name, style.getPropertyValue(name));
    }
    element.removeAttribute("style");
  });
  for (const element of copy.querySelectorAll(PASSING)) element.remove();
  return [...copy.children];
}

/** The page's Latin font as a rule that carries its own file, so that labels keep their widths. */
export async function embeddedFont(): Promise<string> {
  const face = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules].map((rule) => ({ rule, base: sheet.href })))
    .find(({ rule }) => rule instanceof CSSFontFaceRule && /inter-latin-wght/.test(rule.cssText));
  const path = face?.rule.cssText.match(/url\("?([^")]+)/)?.[1];
  if (!face || !path) return "";
  const response = await fetch(new URL(path, face.base ?? location.href)).catch(() => null);
  // The picture is still good in the reader's own fonts.
  if (!response?.ok) return "";
  const bytes = new Uint8Array(await response.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return face.rule.cssText.replace(path, `data:font/woff2;base64,${base64}`);
}

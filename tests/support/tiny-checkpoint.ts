import { writeFileSync } from "node:fs";
import { join } from "node:path";

export type Weights = Record<string, { shape: number[]; values: Float32Array }>;

const WIDTH = 32;
export const TINY_VOCABULARY = 264;
export const TINY_TOKENS = { start: 256, end: 257, mergedBracketSeven: 258 };

/** GPT-2's printable stand-in for each byte, so that a byte's token id is the byte. */
function byteTokens() {
  let next = 256;
  return Array.from({ length: 256 }, (_, byte) => {
    const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCodePoint(printable ? byte : next++);
  });
}

/** A one-layer llama with seeded weights, small enough to convert and run in milliseconds. */
export function tinyWeights(seed = 1): Weights {
  let state = seed;
  const tensor = (...shape: number[]) => ({
    shape,
    values: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => {
      state = (state * 48_271) % 2_147_483_647;
      // Sixty-fourths are exact in every format.
      return ((state % 65) - 32) / 64;
    }),
  });
  const layer = "model.layers.0";
  return {
    "model.embed_tokens.weight": tensor(TINY_VOCABULARY, WIDTH),
    "model.norm.weight": tensor(WIDTH),
    [`${layer}.input_layernorm.weight`]: tensor(WIDTH),
    [`${layer}.post_attention_layernorm.weight`]: tensor(WIDTH),
    [`${layer}.self_attn.q_proj.weight`]: tensor(WIDTH, WIDTH),
    [`${layer}.self_attn.k_proj.weight`]: tensor(WIDTH / 2, WIDTH),
    [`${layer}.self_attn.v_proj.weight`]: tensor(WIDTH / 2, WIDTH),
    [`${layer}.self_attn.o_proj.weight`]: tensor(WIDTH, WIDTH),
    [`${layer}.mlp.gate_proj.weight`]: tensor(48, WIDTH),
    [`${layer}.mlp.up_proj.weight`]: tensor(48, WIDTH),
    [`${layer}.mlp.down_proj.weight`]: tensor(WIDTH, 48),
  };
}

export function safetensors(weights: Weights, dtype: "F32" | "BF16" = "F32") {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const data = Object.entries(weights).map(([name, { shape, values }]) => {
    const upperHalves = new Uint16Array(values.buffer).filter((_, index) => index % 2 === 1);
    const bytes = Buffer.from((dtype === "F32" ? values : upperHalves).buffer);
    header[name] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** The files of a checkpoint, by name. */
export function tinyCheckpoint(
  config: object = {},
  weights = tinyWeights(),
): Record<string, Buffer> {
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  const vocab = Object.fromEntries(byteTokens().map((text, id) => [text, id]));
  return {
    "model.safetensors": safetensors(weights),
    "config.json": json({
      model_type: "llama",
      vocab_size: TINY_VOCABULARY,
      hidden_size: WIDTH,
      intermediate_size: 48,
      num_hidden_layers: 1,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      max_position_embeddings: 1024,
      tie_word_embeddings: true,
      ...config,
    }),
    "tokenizer.json": json({
      added_tokens: [
        { id: TINY_TOKENS.start, content: "<|im_start|>", special: true },
        { id: TINY_TOKENS.end, content: "<|im_end|>", special: true },
      ],
      pre_tokenizer: { type: "ByteLevel" },
      model: {
        type: "BPE",
        vocab: { ...vocab, ">7": TINY_TOKENS.mergedBracketSeven },
        merges: [[">", "7"]],
      },
    }),
    "tokenizer_config.json": json({
      eos_token: { content: "<|im_end|>" },
      chat_template:
        "{% for m in messages %}<|im_start|>{{ m.role + '\n' + m.content }}<|im_end|>{% endfor %}<|im_start|>{% if enable_thinking is not false %}think{% endif %}",
    }),
  };
}

export function writeCheckpoint(folder: string, files: Record<string, Buffer | undefined>) {
  for (const [name, bytes] of Object.entries(files)) {
    if (bytes) writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

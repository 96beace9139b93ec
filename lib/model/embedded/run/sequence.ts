import type { LlamaContextSequence, Token } from "node-llama-cpp";

/** Reading a prompt can be cancelled between batches of this many tokens. */
const BATCH_TOKENS = 128;

/**
 * Makes the sequence hold all but the last of `tokens`, keeping the prefix that it already has.
 * Returns that last token: evaluating it is what yields the next one.
 */
export async function seek(
  sequence: LlamaContextSequence,
  tokens: Token[],
  signal?: AbortSignal,
): Promise<Token> {
  signal?.throwIfAborted();
  const held = tokens.slice(0, -1);
  await sequence.adaptStateToTokens(held, false);
  for (let at = sequence.nextTokenIndex; at < held.length; at += BATCH_TOKENS) {
    await sequence.evaluateWithoutGeneratingNewTokens(held.slice(at, at + BATCH_TOKENS));
    signal?.throwIfAborted();
  }
  return tokens.at(-1) as Token;
}

/**
 * The model's own odds after each of `tokens`, likeliest first, at temperature 1. They sum to 1
 * over the `topK` likeliest. 0 takes the whole vocabulary, which costs more than a small model's step.
 */
export async function oddsAfterEach(
  sequence: LlamaContextSequence,
  tokens: Token[],
  topK: number,
): Promise<Map<Token, number>[]> {
  const generateNext = { probabilities: true, options: { temperature: 1, topK, topP: 1 } };
  const results = await sequence.controlledEvaluate(
    tokens.map((token) => [token, { generateNext }]),
  );
  return tokens.map((_, index) => {
    const odds = results[index]?.next.probabilities;
    if (!odds) throw new Error("llama.cpp returned no probabilities");
    return odds;
  });
}

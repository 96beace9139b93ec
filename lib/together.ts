/** `Promise.all` that lets every task finish before it throws, so that no call is left running. */
export async function together<const Pending extends readonly unknown[]>(
  pending: Pending,
): Promise<{ -readonly [Index in keyof Pending]: Awaited<Pending[Index]> }> {
  await Promise.allSettled(pending);
  return Promise.all(pending);
}

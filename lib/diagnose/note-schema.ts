import { z } from "zod";

const tag = z
  .string()
  .transform((text) => text.normalize("NFC").replace(/\s+/g, " ").trim().toLowerCase())
  .pipe(z.string().min(1, "A tag needs a name.").max(60, "A tag may have 60 characters at most."));

export const noteSchema = z.object({
  text: z.string().max(20_000, "A note may have 20,000 characters at most."),
  tags: z
    .array(tag)
    .max(20, "A pair may have 20 tags at most.")
    .transform((tags) => [...new Set(tags)]),
});

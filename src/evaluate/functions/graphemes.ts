let segmenter: Intl.Segmenter | undefined;

/** What Terraform counts as the characters of a string. */
export function graphemes(text: string): string[] {
  // In ASCII only a carriage return joins with what follows it.
  if (/^[ -~\t\n]*$/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

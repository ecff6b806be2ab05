/** The start and end of a long text, in at most `maxChars`, saying how much is missing between them. */
export function excerpt(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const gap = (chars: number): string => `\n[... ${chars} characters left out ...]\n`;
  const half = Math.max(0, Math.floor((maxChars - gap(text.length).length) / 2));
  // A cut may fall inside an emoji, and providers refuse the half that remains.
  return (text.slice(0, half) + gap(text.length - 2 * half) + text.slice(text.length - half)).toWellFormed();
}

/** Marks text that others wrote as data. It cannot close its own tag. */
export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`</(?=${tag})`, 'gi'), '<\\/')}\n</${tag}>`;
}

export function paragraphs(...parts: (string | null | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** What differs from one installation to the next. A fixture has a mark in place of each. */
export class Places {
  readonly #marks: [mark: string, place: string][];

  constructor(folder: string, githubUrl: string) {
    this.#marks = [
      ['<<folder>>', folder],
      ['<<github>>', new URL(githubUrl).host],
    ];
  }

  takeOut(text: string): string {
    return this.#marks.reduce((marked, [mark, place]) => marked.replaceAll(place, mark), text);
  }

  putIn(text: string): string {
    return this.#marks.reduce((placed, [mark, place]) => placed.replaceAll(mark, place), text);
  }
}

export const DIMENSIONS = 1_536;
const CHUNKS_A_TOPIC = 500;
/** Real embeddings vary in far fewer directions than they have dimensions. */
const DIRECTIONS = 24;
const VOCABULARY = 30_000;

/** Seeded passages and vectors. The vectors lie in overlapping topics, with some noise in every dimension. */
export class Corpus {
  #state = 2_463_534_242;
  readonly #directions = Array.from({ length: DIRECTIONS }, () => this.#random(DIMENSIONS));
  readonly #topics: Float64Array[];

  constructor(chunks: number) {
    this.#topics = Array.from({ length: Math.ceil(chunks / CHUNKS_A_TOPIC) }, () => this.#random(DIRECTIONS));
  }

  /** In whole numbers, which are short to send. A cosine does not depend on the scale. */
  vector(): number[] {
    const topic = this.#topics[Math.floor(this.#next() * this.#topics.length)] ?? [];
    const vector = this.#random(DIMENSIONS).map((noise) => noise / 2);
    this.#directions.forEach((direction, index) => {
      const weight = (topic[index] ?? 0) + 1.4 * (this.#next() - 0.5);
      for (let axis = 0; axis < DIMENSIONS; axis++)
        vector[axis] = (vector[axis] ?? 0) + weight * (direction[axis] ?? 0);
    });
    return Array.from(vector, (value) => Math.round(value * 30));
  }

  /** As in a language, a few words are everywhere and most are rare. */
  words(count: number): string {
    return Array.from({ length: count }, () => `w${Math.floor(VOCABULARY ** this.#next())}`).join(' ');
  }

  #random(length: number): Float64Array {
    return new Float64Array(length).map(() => 2 * this.#next() - 1);
  }

  /** Xorshift, from 0 up to 1. */
  #next(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }
}

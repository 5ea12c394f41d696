import type { SuggestOptions } from "./options.ts";

/** Tells the caller what is being waited for, for as long as it takes. */
export async function during<T>({ onProgress }: SuggestOptions, task: string, work: () => Promise<T>): Promise<T> {
  onProgress?.(task);
  try {
    return await work();
  } finally {
    onProgress?.(undefined);
  }
}

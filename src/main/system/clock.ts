/** The time since a moment on the wall clock. If the clock has been set back past it, that counts as time gone by. */
export const ageOf = (at: number): number => Math.abs(Date.now() - at);

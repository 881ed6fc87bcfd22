/** The kinds of image that the agents read. */
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
export const MAX_IMAGE_BYTES = 50_000_000;
export const IMAGE_TOO_LARGE = 'An image may have at most 50 MB. Save it as a file, and drop that.';

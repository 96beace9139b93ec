// Apart from the estimators, so that the browser can name it without loading them.

/** With fewer clusters the standard error is itself too noisy to give an interval or a verdict. */
export const MIN_CLUSTERS = 10;

const SGR_OR_CHARACTER = /\x1b\[([\d;:]*)m|[^]/gu;

interface Style {
  isDim?: boolean;
  isGrey?: boolean;
  isInverse?: boolean;
}

function isGreyColour([mode, ...values]: number[]): boolean {
  const [first = 0] = values;
  if (mode === 5) return first === 8 || first === 102 || first === 145 || (first >= 236 && first <= 250);
  const [darkest, lightest] = [Math.min(...values), Math.max(...values)];
  return lightest - darkest <= 40 && darkest >= 60 && lightest <= 190;
}

function restyle(before: Style, parameters: string): Style {
  let style = { ...before };
  const codes = parameters.replaceAll('::', ':').split(/[;:]/).map(Number);
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const colour = [38, 48, 58].includes(code) ? codes.splice(0, codes[0] === 5 ? 2 : 4) : undefined;
    if (code === 0) style = {};
    else if (code === 2 || code === 22) style.isDim = code === 2;
    else if (code === 7 || code === 27) style.isInverse = code === 7;
    else if (code === 38) style.isGrey = isGreyColour(colour ?? []);
    else if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) style.isGrey = code === 90;
  }
  return style;
}

/** Whether the last place where these coloured lines show a text shows it greyed out, as a hint or suggestion is. */
export function isGreyedOut(colouredLines: string[], text: string): boolean {
  let style: Style = {};
  let shown = '';
  const styles: Style[] = [];
  for (const [token, parameters] of colouredLines.join('\n').matchAll(SGR_OR_CHARACTER)) {
    if (parameters !== undefined) style = restyle(style, parameters);
    else if (/\S/.test(token)) {
      shown += token;
      styles.push(...Array.from({ length: token.length }, () => style));
    }
  }
  const wanted = text.trim().split('\n', 1)[0]?.replace(/\s/g, '') ?? '';
  const start = shown.lastIndexOf(wanted);
  // A cursor that the program draws itself stands on the first letter.
  const letters = styles
    .slice(start, start + wanted.length)
    .filter(({ isInverse }, index) => index > 0 || !isInverse);
  return start >= 0 && letters.length > 0 && letters.every(({ isDim, isGrey }) => isDim || isGrey);
}

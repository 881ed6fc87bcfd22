/** With the day, unless that is today. */
export function clockTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ day: 'numeric', month: 'short' } as const);
  return new Date(at).toLocaleString([], { ...day, hour: 'numeric', minute: '2-digit' });
}

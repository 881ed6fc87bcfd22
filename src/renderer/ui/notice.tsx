import type { ReactNode } from 'react';

interface NoticeProps {
  title: string;
  /** What happened, and what to do next. */
  text: string;
  children?: ReactNode;
}

/** Fills an area that has nothing else to show. */
export function Notice({ title, text, children }: NoticeProps): ReactNode {
  return (
    <div className="flex h-full overflow-y-auto p-5">
      <div className="m-auto flex w-full max-w-85 flex-col items-center text-center">
        <h2 className="text-lg font-semibold">{title}</h2>
        <p className="mt-1 mb-5 max-w-full text-balance wrap-anywhere text-muted">{text}</p>
        {children}
      </div>
    </div>
  );
}

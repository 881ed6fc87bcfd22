import { clsx } from 'clsx';
import { Check, Copy } from 'lucide-react';
import { createElement, memo, type ReactNode, useState } from 'react';
import { desktop } from '../bridge.ts';
import { attempt } from '../features/overlays/toast-store.ts';
import { IconButton } from './button.tsx';
import { type MarkdownNode, parseMarkdown } from './markdown-tree.ts';
import './markdown.css';

function CodeBlock({ code }: { code: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <div className="group/code relative" onMouseLeave={() => setCopied(false)}>
      <pre>{code}</pre>
      <IconButton
        icon={isCopied ? Check : Copy}
        label={isCopied ? 'Copied' : 'Copy code'}
        className="absolute top-1.5 right-1.5 bg-chrome opacity-0 group-hover/code:opacity-100 focus-visible:opacity-100"
        onBlur={() => setCopied(false)}
        onClick={() => attempt(desktop('writeClipboard', { text: code }).then(() => setCopied(true)))}
      />
    </div>
  );
}

function render(node: MarkdownNode, key: number): ReactNode {
  if (typeof node === 'string') return node;
  const { tag, href, start, align, checked } = node;
  if (tag === 'pre') return <CodeBlock key={key} code={node.children.join('')} />;
  if (tag === 'input')
    return <input key={key} type="checkbox" aria-label="Done" checked={checked} disabled readOnly />;
  const children = node.children.map(render);
  if (href) {
    return (
      <a
        key={key}
        href={href}
        // A link's text need not be its address.
        title={href}
        draggable={false}
        onClick={(event) => {
          event.preventDefault();
          attempt(desktop('openLink', { url: href }));
        }}
      >
        {children}
      </a>
    );
  }
  const props = { key, start, style: align && { textAlign: align } };
  return children.length > 0 ? createElement(tag, props, children) : createElement(tag, props);
}

/** An agent's Markdown. HTML in it stays text, an image is only a link, and nothing is loaded. */
export const Markdown = memo(function Markdown({
  text,
  className,
}: {
  text: string;
  className?: string;
}): ReactNode {
  const nodes = parseMarkdown(text);
  return (
    <div className={clsx('markdown wrap-anywhere select-text', !nodes && 'whitespace-pre-wrap', className)}>
      {nodes ? nodes.map(render) : text}
    </div>
  );
});

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mlegui">
    <comment>mlegui scene or lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mlegui"/>
    <glob pattern="*.mlegui"/>
  </mime-type>
</mime-info>

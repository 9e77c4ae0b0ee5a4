<?xml version="1.0" encoding="UTF-8"?>
<!-- Only saves a start of Maven: neither project has it as its parent. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>both</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>app</module>
    <module>buddy-allocator</module>
  </modules>
</project>

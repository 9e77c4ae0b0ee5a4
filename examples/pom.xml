<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-examples</artifactId>
  <description>Example programs</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-tck</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>*.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes combine.children="append">
              <include>buddy-allocator/src/**/*.java</include>
              <include>spark/*.java</include>
              <include>starter/src/**/*.java</include>
            </includes>
            <!-- The formatter cannot read a compact source file. -->
            <excludes>
              <exclude>Heat.java</exclude>
              <exclude>ConjugateGradient.java</exclude>
            </excludes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
